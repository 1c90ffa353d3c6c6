#include <tuple>

#include "tests/released/fused_kernel/shift/launch.h"

namespace kernel = opgen::fused::shift;

static_assert(kernel::kInputCount == 2 && kernel::kOutputCount == 1);

void Launch(float *x, float *by, float *y, void (*shift)(float *, float *, float *)) {
  float *const inputs[] = {x, by}, *const outputs[] = {y};
  std::apply(shift, kernel::LaunchAddresses(inputs, outputs));
}
