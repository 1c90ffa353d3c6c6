#include "llm_ops/swiglu.h"

#include <cmath>

#include "common.h"

namespace llm_ops {

TensorSpec SwigluInfer(const TensorSpec &x) {
  Require(!x.shape.empty() && x.shape.back() % 2 == 0, "the last axis of 'x' must have an even length");
  TensorSpec out = x;
  out.shape.back() /= 2;
  return out;
}

void SwigluKernel(const Input &x, const Output &out) {
  const int64_t width = out.shape.back();
  ForFloats(x.dtype, [&](auto zero) {
    using T = decltype(zero);
    ForEachRow(RowsOf(x), 8 * width, [&](int64_t row) {
      const T *gates = x.data<T>() + row * 2 * width, *values = gates + width;
      T *result = out.data<T>() + row * width;
      for (int64_t i = 0; i < width; ++i) result[i] = gates[i] / (1 + std::exp(-gates[i])) * values[i];
    });
  });
}

}  // namespace llm_ops
