bcr_test_module:
  module_path: e2e/smoke
  matrix:
    platform: [debian11, ubuntu2204]
    bazel: [7.x, 8.x, 9.x]
  tasks:
    smoke:
      name: Generate, compile and call three ops
      platform: ${{ platform }}
      bazel: ${{ bazel }}
      test_targets: ["//:smoke_test"]
