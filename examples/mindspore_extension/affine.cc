#include "example_ops/affine.h"

using opgen::Input, opgen::Output, opgen::TensorSpec;

TensorSpec example_ops::ExampleAffineInfer(const TensorSpec &x, const TensorSpec &weight,
                                           const std::optional<TensorSpec> &bias) {
  opgen::Require(!x.shape.empty(), "'x' must have an axis");
  opgen::Require(weight.shape == opgen::Shape{x.shape.back()}, "'weight' must match the last axis of 'x'");
  opgen::Require(!bias || bias->shape == weight.shape, "'bias' must have the shape of 'weight'");
  return x;
}

void example_ops::ExampleAffineKernel(const Input &x, const Input &weight, const std::optional<Input> &bias,
                                      const Output &out) {
  opgen::Dispatch<float, double>(x.dtype, [&](auto zero) {
    using T = decltype(zero);
    const T *xs = x.data<T>(), *weights = weight.data<T>(), *biases = bias ? bias->data<T>() : nullptr;
    T *result = out.data<T>();
    for (int64_t i = 0, size = out.size(), width = weight.size(); i < size; ++i) {
      result[i] = xs[i] * weights[i % width] + (biases ? biases[i % width] : zero);
    }
  });
}
