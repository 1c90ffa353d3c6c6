#include "tests/released/executorch/ops/kernels.h"

int64_t pinned::native::sum(executorch::runtime::KernelRuntimeContext&, int64_t a, int64_t b) { return a + b; }
