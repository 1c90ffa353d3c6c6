#include "example_ops/axpy.h"

using opgen::Input, opgen::Output, opgen::TensorSpec;

TensorSpec example_ops::AxpyInfer(const TensorSpec &x, const TensorSpec &y, float) {
  opgen::Require(y.shape == x.shape || y.shape.empty(), "'y' must be a scalar or have the shape of 'x'");
  return x;
}

void example_ops::AxpyKernel(const Input &x, const Input &y, float alpha, const Output &out) {
  opgen::Dispatch<float, double>(x.dtype, [&](auto zero) {
    using T = decltype(zero);
    const T *xs = x.data<T>(), *ys = y.data<T>();
    T *result = out.data<T>();
    const int64_t size = out.size(), y_step = y.shape.empty() ? 0 : 1;
    for (int64_t i = 0; i < size; ++i) result[i] = alpha * xs[i] + ys[i * y_step];
  });
}
