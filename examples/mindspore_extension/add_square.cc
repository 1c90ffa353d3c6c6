#include "example_ops/add_square.h"

using opgen::Input, opgen::Output, opgen::TensorSpec;

void example_ops::AddSquareInfer(const TensorSpec &total, const TensorSpec &x) {
  opgen::Require(x.shape == total.shape, "'x' must have the shape of 'total'");
}

void example_ops::AddSquareKernel(const Output &total, const Input &x) {
  opgen::Dispatch<float, double>(total.dtype, [&](auto zero) {
    using T = decltype(zero);
    const T *xs = x.data<T>();
    T *totals = total.data<T>();
    for (int64_t i = 0, size = x.size(); i < size; ++i) totals[i] += xs[i] * xs[i];
  });
}
