#include "host_ascend/src/values.h"

#include <algorithm>
#include <cstring>

namespace opgen::host_ascend {
namespace {

template <typename T>
constexpr bool kIsComplex = internal::kIsA<T, std::complex>;

constexpr char kNoComplex[] = "built-in kernels can only copy complex numbers";

}  // namespace

const ElementType *FindElementType(int acl_id) {
  for (const ElementType &type : internal::kDTypes) {
    if (type.acl_id == acl_id) return &type;
  }
  return nullptr;
}

Number Load(const ElementType &type, const void *element) {
  return internal::WithZeroOf(type.dtype, [element](auto zero) -> Number {
    if constexpr (kIsComplex<decltype(zero)>) {
      throw std::runtime_error(kNoComplex);
    } else {
      return *static_cast<const decltype(zero) *>(element);
    }
  });
}

void Store(const ElementType &type, void *element, Number value) {
  internal::WithZeroOf(type.dtype, [&](auto zero) {
    if (kIsComplex<decltype(zero)>) throw std::runtime_error(kNoComplex);
    *static_cast<decltype(zero) *>(element) = static_cast<decltype(zero)>(value);
  });
}

Scalar TypedScalar::Plain() const {
  if (type->dtype == DType::kBool) return {value != 0};
  if (type->dtype < DType::kFloat16) return {static_cast<int64_t>(value)};
  return {static_cast<double>(value)};
}

Tensor Tensor::BroadcastTo(const Shape &target) const {
  // CANN lets a tensor have leading axes of 1 that the target lacks.
  const size_t extra = shape.size() - std::min(shape.size(), target.size());
  const auto repeating = internal::BroadcastStrides({shape.begin() + extra, shape.end()},
                                                    {strides.begin() + extra, strides.end()}, target);
  Require(repeating && internal::Product({shape.begin(), shape.begin() + extra}) == 1, "the shapes do not broadcast");
  return {type, target, *repeating, offset, format, storage};
}

void Copy(const Tensor &from, const Tensor &to) {
  for (int64_t i = 0, size = to.size(); i < size; ++i) {
    if (from.type == to.type) {
      std::memmove(to.address(i), from.address(i), to.type->size);
    } else {
      to.Set(i, from[i]);
    }
  }
}

}  // namespace opgen::host_ascend
