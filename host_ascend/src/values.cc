#include "host_ascend/src/values.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>

namespace opgen::host_ascend {
namespace {

template <typename T>
constexpr ElementType Plain(int acl_id, const char *name) {
  return {acl_id,
          kDTypeOf<T>,
          name,
          sizeof(T),
          [](const void *element) -> Number { return *static_cast<const T *>(element); },
          [](void *element, Number value) { *static_cast<T *>(element) = static_cast<T>(value); }};
}

// A floating-point type of 16 bits.
template <int kFractionBits>
struct Short {
  static constexpr int kOne = 1 << kFractionBits;
  static constexpr int kInfinity = 0x8000 - kOne;
  static constexpr int kLeastExponent = 2 - (1 << (14 - kFractionBits));

  static Number Load(const void *element) {
    const int bits = *static_cast<const uint16_t *>(element), rest = bits & 0x7fff;
    const int steps = std::max(rest / kOne - 1, 0);
    Number magnitude = std::ldexp(Number(rest - steps * kOne), kLeastExponent + steps - kFractionBits);
    if (rest >= kInfinity) magnitude = rest == kInfinity ? INFINITY : NAN;
    return bits == rest ? magnitude : -magnitude;
  }

  static void Store(void *element, Number value) {
    int rest = std::isnan(value) ? 0x7fff : kInfinity;
    if (std::isfinite(value)) {
      const int exponent = std::max(std::ilogb(value), kLeastExponent);
      const int fraction = std::lrint(std::ldexp(std::abs(value), kFractionBits - exponent));
      rest = std::min(rest, (exponent - kLeastExponent) * kOne + fraction);
    }
    *static_cast<uint16_t *>(element) = rest | (std::signbit(value) ? 0x8000 : 0);
  }
};

Number LoadComplex(const void *) { throw std::runtime_error("built-in kernels can only copy complex numbers"); }
void StoreComplex(void *element, Number) { LoadComplex(element); }

constexpr ElementType kElementTypes[] = {
    Plain<float>(0, "float32"),
    {1, DType::kFloat16, "float16", 2, Short<10>::Load, Short<10>::Store},
    Plain<int8_t>(2, "int8"),
    Plain<int32_t>(3, "int32"),
    Plain<uint8_t>(4, "uint8"),
    Plain<int16_t>(6, "int16"),
    Plain<uint16_t>(7, "uint16"),
    Plain<uint32_t>(8, "uint32"),
    Plain<int64_t>(9, "int64"),
    Plain<uint64_t>(10, "uint64"),
    Plain<double>(11, "float64"),
    Plain<bool>(12, "bool"),
    {16, DType::kComplex64, "complex64", 8, LoadComplex, StoreComplex},
    {17, DType::kComplex128, "complex128", 16, LoadComplex, StoreComplex},
    {27, DType::kBFloat16, "bfloat16", 2, Short<7>::Load, Short<7>::Store},
};

}  // namespace

const ElementType *FindElementType(int acl_id) {
  for (const ElementType &type : kElementTypes) {
    if (type.acl_id == acl_id) return &type;
  }
  return nullptr;
}

Scalar TypedScalar::Plain() const {
  if (type->dtype == DType::kBool) return {value != 0};
  if (type->dtype < DType::kFloat16) return {static_cast<int64_t>(value)};
  return {static_cast<double>(value)};
}

int64_t Tensor::size() const { return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies<>()); }

bool Tensor::is_contiguous() const { return strides == ContiguousStrides(shape); }

int64_t Tensor::place(int64_t index) const {
  int64_t place = offset;
  for (size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) place += index % shape[axis] * strides[axis];
  return place;
}

Tensor Tensor::BroadcastTo(const Shape &target) const {
  Tensor view{type, target, Shape(target.size(), 0), offset, format, storage};
  for (size_t back = 1; back <= shape.size(); ++back) {
    const int64_t extent = shape.end()[-back];
    if (extent == 1) continue;
    Require(back <= target.size() && extent == target.end()[-back], "the shapes do not broadcast");
    view.strides.end()[-back] = strides.end()[-back];
  }
  return view;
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

Shape ContiguousStrides(const Shape &shape) {
  Shape strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

}  // namespace opgen::host_ascend
