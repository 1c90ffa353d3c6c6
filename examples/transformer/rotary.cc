#include "llm_ops/rotary.h"

#include <cmath>

#include "common.h"

namespace llm_ops {

TensorSpec RotaryInfer(const TensorSpec &x, const TensorSpec &positions, float) {
  RequireHeads(x, positions);
  Require(x.shape[3] % 2 == 0, "the number of features must be even");
  return x;
}

void RotaryKernel(const Input &x, const Input &positions, float base, const Output &out) {
  const int64_t length = x.shape[1], heads = x.shape[2], half = x.shape[3] / 2;
  const int64_t *position_at = positions.data<int64_t>();
  ForFloats(x.dtype, [&](auto zero) {
    using T = decltype(zero);
    ForEachRow(RowsOf(x), 32 * half, [&](int64_t row) {
      const T *xs = x.data<T>() + row * 2 * half;
      T *result = out.data<T>() + row * 2 * half;
      for (int64_t i = 0; i < half; ++i) {
        const double angle = position_at[row / heads % length] * std::pow(double{base}, -1.0 * i / half);
        result[i] = xs[i] * std::cos(angle) - xs[half + i] * std::sin(angle);
        result[half + i] = xs[i] * std::sin(angle) + xs[half + i] * std::cos(angle);
      }
    });
  });
}

}  // namespace llm_ops
