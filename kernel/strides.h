// Tensors whose elements are not in row-major order.
#pragma once

#include <memory>

#include "opgen/internal/argument.h"

namespace opgen::internal {

Dims RowMajorStrides(const Dims &shape);
inline Dims StridesOf(const Argument &tensor) {
  return tensor.strides.empty() ? RowMajorStrides(tensor.shape) : tensor.strides;
}

// Whether the elements follow each other in row-major order, from any offset.
bool IsRowMajor(const Dims &shape, const Dims &strides);
inline bool IsDense(const Argument &tensor) {
  return tensor.strides.empty() || IsRowMajor(tensor.shape, tensor.strides);
}

// How far the element with this row-major index lies from the first, in the unit of `strides`.
int64_t PlaceOf(int64_t index, const Dims &shape, const Dims &strides);

// The strides with which a tensor repeats as NumPy would to fill `target`. Empty if it cannot.
std::optional<Dims> BroadcastStrides(const Dims &shape, const Dims &strides, const Dims &target);

// Between two tensors of one dtype and shape, which share no element.
void CopyElements(const Argument &from, const Argument &to);

// Points a tensor at a row-major copy of its elements, which lives as long as this.
class DenseCopy {
 public:
  explicit DenseCopy(Argument *tensor);
  void WriteBack() const { CopyElements(copy_, original_); }

 private:
  std::unique_ptr<char[]> memory_;
  Argument original_, copy_;
};

}  // namespace opgen::internal
