#include "example_ops/sin_cos.h"

#include <cmath>

using opgen::Input, opgen::Output, opgen::TensorSpec;

std::tuple<TensorSpec, TensorSpec> example_ops::SinCosInfer(const TensorSpec &x) { return {x, x}; }

void example_ops::SinCosKernel(const Input &x, const Output &sin, const Output &cos) {
  opgen::Dispatch<float, double>(x.dtype, [&](auto zero) {
    using T = decltype(zero);
    const T *xs = x.data<T>();
    T *sines = sin.data<T>(), *cosines = cos.data<T>();
    for (int64_t i = 0, size = x.size(); i < size; ++i) {
      sines[i] = std::sin(xs[i]);
      cosines[i] = std::cos(xs[i]);
    }
  });
}
