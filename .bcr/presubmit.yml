bcr_test_module:
  module_path: e2e/smoke
  matrix:
    platform: [ubuntu2204, ubuntu2404]  # The generator needs Python 3.10.
    bazel: [7.x, 8.x, 9.x]
  tasks:
    smoke:
      name: Generate, compile and call three ops
      platform: ${{ platform }}
      bazel: ${{ bazel }}
      test_targets: ["//:smoke_test"]
