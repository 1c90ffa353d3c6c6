// Calls one compiled kernel as a framework would launch it, and another as MindSpore's ops.Custom does.

#include <array>
#include <cmath>
#include <cstdio>

#include "examples/fused_kernel/kernels/softmax.h"
#include "examples/fused_kernel/sgd_step/launch.h"

namespace {

using Tensor = std::array<float, 3>;

bool Expect(const char* name, const Tensor& actual, const Tensor& expected) {
  if (actual != expected) std::printf("%s is {%g, %g, %g}\n", name, actual[0], actual[1], actual[2]);
  return actual == expected;
}

// The framework's tensors are in another order than the kernel's, and one of its outputs is gone.
bool StepsInPlace() {
  namespace kernel = opgen::fused::sgd_step;
  Tensor rate{0.5}, weight{10, 20, 30}, gradient{2, 4, 6}, assigned{-1, -1, -1}, step_sum{99};
  float* const inputs[kernel::kInputCount] = {rate.data(), weight.data(), gradient.data()};
  float* const outputs[kernel::kOutputCount] = {assigned.data(), step_sum.data()};

  return kernel::LaunchCompiled(inputs, outputs) == 0 && Expect("weight", weight, {9, 18, 27}) &&
         Expect("step_sum", step_sum, {6}) && Expect("gradient", gradient, {2, 4, 6}) &&
         Expect("assigned", assigned, {-1, -1, -1});
}

bool NormalisesRows() {
  Tensor scores[2] = {{1000, 1000, -INFINITY}, {0, -INFINITY, -INFINITY}}, shares[2] = {};
  void* tensors[] = {scores, shares};
  int ranks[] = {2, 2};
  int64_t shape[] = {2, 3};
  int64_t* shapes[] = {shape, shape};
  const char* dtypes[] = {"float32", "float32"};

  return softmax(2, tensors, ranks, shapes, dtypes, nullptr, nullptr) == 0 &&
         Expect("the first row", shares[0], {0.5, 0.5, 0}) && Expect("the second row", shares[1], {1, 0, 0});
}

}  // namespace

int main() { return StepsInPlace() && NormalisesRows() ? 0 : 1; }
