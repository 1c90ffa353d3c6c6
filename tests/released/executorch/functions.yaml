- func: pinned::sum(int a, int b) -> int
  kernels:
    - kernel_name: pinned::sum

- func: pinned::unselected(int a) -> int
  kernels:
    - kernel_name: pinned::unselected
