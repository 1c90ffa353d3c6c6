#include "llm_ops/rms_norm.h"

#include <cmath>

#include "common.h"

namespace llm_ops {

TensorSpec RmsNormInfer(const TensorSpec &x, const TensorSpec &weight, float) {
  Require(!x.shape.empty() && weight.shape == opgen::Shape{x.shape.back()}, "'weight' must match the last axis of 'x'");
  return x;
}

void RmsNormKernel(const Input &x, const Input &weight, float epsilon, const Output &out) {
  const int64_t width = weight.size();
  ForFloats(x.dtype, [&](auto zero) {
    using T = decltype(zero);
    const T *weights = weight.data<T>();
    ForEachRow(RowsOf(x), width, [&](int64_t row) {
      const T *xs = x.data<T>() + row * width;
      T *result = out.data<T>() + row * width;
      Wide<T> squares = 0;
      for (int64_t i = 0; i < width; ++i) squares += xs[i] * xs[i];
      const Wide<T> scale = 1 / std::sqrt(squares / width + epsilon);
      for (int64_t i = 0; i < width; ++i) result[i] = xs[i] * scale * weights[i];
    });
  });
}

}  // namespace llm_ops
