#include <executorch/runtime/kernel/kernel_runtime_context.h>
#include <executorch/runtime/kernel/operator_registry.h>
#include <executorch/runtime/platform/runtime.h>

#include "tests/released/executorch/ops/kernels.h"

int main() {
  using namespace executorch::runtime;
  runtime_init();
  if (pinned::register_kernels() != Error::Ok || registry_has_op_function("pinned::unselected")) return 1;
  EValue a(int64_t{2}), b(int64_t{3}), result;
  EValue* stack[] = {&a, &b, &result};
  KernelRuntimeContext context;
  (*get_op_function_from_registry("pinned::sum"))(context, Span<EValue*>(stack, 3));
  return result.toInt() == 5 ? 0 : 2;
}
