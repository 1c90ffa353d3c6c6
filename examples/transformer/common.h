// What the kernels share. Tensors of heads have the axes (batch, position, head, feature).
#pragma once

#include "opgen/kernel.h"

namespace llm_ops {

using opgen::Input, opgen::Output, opgen::Require, opgen::TensorSpec;

// The type to compute in. Halves are only for storage.
template <typename T>
using Wide = std::conditional_t<std::is_same_v<T, double>, double, float>;

template <typename Body>
void ForFloats(opgen::DType dtype, const Body &body) {
  opgen::Dispatch<opgen::Float16, opgen::BFloat16, float, double>(dtype, body);
}

// Calls `body(row)` for each row, on as many threads as that much work is worth.
template <typename Body>
void ForEachRow(int64_t rows, int64_t work_per_row, const Body &body) {
  opgen::ParallelFor(rows, 4096 / (work_per_row + 1), [&](int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; ++row) body(row);
  });
}

// The product of all extents but the last.
inline int64_t RowsOf(const TensorSpec &x) {
  return TensorSpec{x.dtype, {x.shape.begin(), x.shape.end() - 1}}.size();
}

inline void RequireHeads(const TensorSpec &x, const TensorSpec &positions) {
  Require(x.shape.size() == 4, "tensors must have the axes (batch, position, head, feature)");
  Require(positions.shape == opgen::Shape{x.shape[1]}, "'positions' must have one number for each position");
}

// Only a kernel can check values.
inline const int64_t *PositionsBelow(const Input &positions, int64_t limit) {
  const int64_t *values = positions.data<int64_t>();
  for (int64_t i = 0; i < positions.size(); ++i) {
    Require(0 <= values[i] && values[i] < limit, "'positions' must be from 0 to " + std::to_string(limit - 1));
  }
  return values;
}

}  // namespace llm_ops
