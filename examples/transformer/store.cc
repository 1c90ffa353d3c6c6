#include "llm_ops/store.h"

#include <algorithm>

#include "common.h"

namespace llm_ops {

void StoreInfer(const TensorSpec &cache, const TensorSpec &rows, const TensorSpec &positions) {
  RequireHeads(rows, positions);
  Require(cache.shape.size() == 4, "'cache' must have four axes");
  for (int axis : {0, 2, 3}) Require(cache.shape[axis] == rows.shape[axis], "only the positions of 'cache' may differ");
}

void StoreKernel(const Output &cache, const Input &rows, const Input &positions) {
  const int64_t length = rows.shape[1], capacity = cache.shape[1], width = rows.shape[2] * rows.shape[3];
  const int64_t *position_at = PositionsBelow(positions, capacity);
  ForFloats(cache.dtype, [&](auto zero) {
    using T = decltype(zero);
    for (int64_t row = 0; row < rows.shape[0] * length; ++row) {
      const int64_t place = row / length * capacity + position_at[row % length];
      std::copy_n(rows.data<T>() + row * width, width, cache.data<T>() + place * width);
    }
  });
}

}  // namespace llm_ops
