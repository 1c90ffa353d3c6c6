#include "kernel/strides.h"

#include <cstring>

namespace opgen::internal {
namespace {

// The width is a constant, so that each copy is one move.
template <size_t kWidth>
void CopyRow(const char *from, int64_t from_step, char *to, int64_t to_step, int64_t count) {
  for (int64_t i = 0; i < count; ++i)
    std::memcpy(to + i * to_step * int64_t{kWidth}, from + i * from_step * int64_t{kWidth}, kWidth);
}

}  // namespace

Dims RowMajorStrides(const Dims &shape) {
  Dims strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

bool IsRowMajor(const Dims &shape, const Dims &strides) {
  int64_t expected = 1;
  for (size_t axis = shape.size(); axis-- > 0; expected *= shape[axis]) {
    if (shape[axis] != 1 && strides.at(axis) != expected) return Product(shape) == 0;
  }
  return true;
}

int64_t PlaceOf(int64_t index, const Dims &shape, const Dims &strides) {
  int64_t place = 0;
  for (size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) place += index % shape[axis] * strides[axis];
  return place;
}

std::optional<Dims> BroadcastStrides(const Dims &shape, const Dims &strides, const Dims &target) {
  if (shape.size() > target.size()) return std::nullopt;
  Dims repeating(target.size(), 0);
  for (size_t axis = 0, to = target.size() - shape.size(); axis < shape.size(); ++axis, ++to) {
    if (shape[axis] == 1) continue;
    if (shape[axis] != target[to]) return std::nullopt;
    repeating[to] = strides[axis];
  }
  return repeating;
}

void CopyElements(const Argument &from, const Argument &to) {
  const int64_t size = from.size(), width = ElementSize(from.dtype);
  if (size == 0) return;
  const char *source = from.first();
  char *target = to.first();
  if (IsDense(from) && IsDense(to)) {
    std::memcpy(target, source, size * width);
    return;
  }
  const Dims from_strides = StridesOf(from), to_strides = StridesOf(to);
  const auto copy_row = WithZeroOf(from.dtype, [](auto zero) { return &CopyRow<sizeof zero>; });
  for (int64_t start = 0, length = from.shape.back(); start < size; start += length) {
    copy_row(source + PlaceOf(start, from.shape, from_strides) * width, from_strides.back(),
             target + PlaceOf(start, from.shape, to_strides) * width, to_strides.back(), length);
  }
}

DenseCopy::DenseCopy(Argument *tensor)
    : memory_(new char[tensor->bytes()]), original_(*tensor), copy_(Argument::Tensor(tensor->dtype, tensor->shape)) {
  copy_.storage = memory_.get();
  CopyElements(original_, copy_);
  *tensor = copy_;
}

}  // namespace opgen::internal
