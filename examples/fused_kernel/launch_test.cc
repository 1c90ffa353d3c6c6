// Launches a host function as a framework would launch the compiled kernel.

#include "examples/fused_kernel/sgd_step/launch.h"

#include <array>
#include <cstdio>
#include <tuple>

namespace {

using Tensor = std::array<float, 3>;

// Stands in for the vendor's kernel. Its parameters are in the description's order, not the framework's.
void SgdStep(const float* gradient, const float* weight, const float* rate, float* new_weight, float* step_sum) {
  for (int i = 0; i < 3; ++i) {
    const float step = *rate * gradient[i];
    new_weight[i] = weight[i] - step;
    *step_sum += step;
  }
}

bool Expect(const char* name, const Tensor& actual, const Tensor& expected) {
  if (actual != expected) std::printf("%s is {%g, %g, %g}\n", name, actual[0], actual[1], actual[2]);
  return actual == expected;
}

}  // namespace

int main() {
  namespace kernel = opgen::fused::sgd_step;
  Tensor rate{0.5}, weight{10, 20, 30}, gradient{2, 4, 6}, assigned{-1, -1, -1}, step_sum{};
  float* const inputs[kernel::kInputCount] = {rate.data(), weight.data(), gradient.data()};
  float* const outputs[kernel::kOutputCount] = {assigned.data(), step_sum.data()};

  std::apply(SgdStep, kernel::LaunchAddresses(inputs, outputs));

  const bool passed = Expect("weight", weight, {9, 18, 27}) && Expect("step_sum", step_sum, {6}) &&
                      Expect("gradient", gradient, {2, 4, 6}) && Expect("assigned", assigned, {-1, -1, -1});
  return passed ? 0 : 1;
}
