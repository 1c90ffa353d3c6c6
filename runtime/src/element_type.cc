// Numbers, and how each element type stores one.
#include "element_type.h"

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "utils/log_adapter.h"

namespace opgen {
namespace {

// Unsigned arithmetic wraps; signed overflow would be undefined.
template <typename Operation>
Number Apply(Number left, Number right, Operation operation) {
  if (left.is_integer() && right.is_integer()) {
    return operation(static_cast<uint64_t>(left.ToInt64()), static_cast<uint64_t>(right.ToInt64()));
  }
  return operation(left.ToDouble(), right.ToDouble());
}

}  // namespace

int64_t Number::ToInt64() const {
  if (is_integer_) {
    return integer_;
  }
  if (std::isnan(real_)) {
    return 0;
  }
  if (std::fabs(real_) >= 0x1p63) {
    return real_ > 0 ? std::numeric_limits<int64_t>::max() : std::numeric_limits<int64_t>::min();
  }
  return static_cast<int64_t>(real_);
}

Number operator+(Number left, Number right) {
  return Apply(left, right, [](auto a, auto b) { return a + b; });
}

Number operator-(Number left, Number right) {
  return Apply(left, right, [](auto a, auto b) { return a - b; });
}

Number operator*(Number left, Number right) {
  return Apply(left, right, [](auto a, auto b) { return a * b; });
}

bool operator==(Number left, Number right) {
  return left.is_integer() && right.is_integer() ? left.ToInt64() == right.ToInt64()
                                                 : left.ToDouble() == right.ToDouble();
}

bool operator<(Number left, Number right) {
  return left.is_integer() && right.is_integer() ? left.ToInt64() < right.ToInt64()
                                                 : left.ToDouble() < right.ToDouble();
}

namespace internal {
namespace {

template <typename T>
Number Load(const std::byte *source) {
  T value;
  std::memcpy(&value, source, sizeof(T));
  return static_cast<std::conditional_t<std::is_class_v<T>, float, T>>(value);
}

template <typename T>
void Store(Number number, std::byte *destination) {
  T value;
  if constexpr (std::is_same_v<T, bool>) {
    value = number != 0;
  } else if constexpr (std::is_integral_v<T>) {
    value = static_cast<T>(number.ToInt64());
  } else {
    value = static_cast<T>(number.ToDouble());
  }
  std::memcpy(destination, &value, sizeof(T));
}

template <typename T>
constexpr ElementType Native(mindspore::TypeId id) {
  using Limits = std::numeric_limits<T>;
  return {id,      kDTypeOf<T>, sizeof(T), Limits::is_signed, Limits::digits, Limits::max_exponent,
          Load<T>, Store<T>};
}

template <typename T>
constexpr ElementType Halved(mindspore::TypeId id, int digits, int max_exponent) {
  return {id, kDTypeOf<T>, sizeof(T), /*is_signed=*/true, digits, max_exponent, Load<T>, Store<T>};
}

constexpr ElementType kElementTypes[] = {
    Native<bool>(mindspore::kNumberTypeBool),
    Native<int8_t>(mindspore::kNumberTypeInt8),
    Native<int16_t>(mindspore::kNumberTypeInt16),
    Native<int32_t>(mindspore::kNumberTypeInt32),
    Native<int64_t>(mindspore::kNumberTypeInt64),
    Native<uint8_t>(mindspore::kNumberTypeUInt8),
    Native<uint16_t>(mindspore::kNumberTypeUInt16),
    Native<uint32_t>(mindspore::kNumberTypeUInt32),
    Halved<Float16>(mindspore::kNumberTypeFloat16, /*digits=*/11, /*max_exponent=*/16),
    Halved<BFloat16>(mindspore::kNumberTypeBFloat16, /*digits=*/8, /*max_exponent=*/128),
    Native<float>(mindspore::kNumberTypeFloat32),
    Native<double>(mindspore::kNumberTypeFloat64),
};

}  // namespace

const ElementType *FindElementType(mindspore::TypeId id) {
  for (const ElementType &type : kElementTypes) {
    if (type.id == id) {
      return &type;
    }
  }
  return nullptr;
}

const ElementType &GetElementType(mindspore::TypeId id) {
  const ElementType *type = FindElementType(id);
  if (type == nullptr) {
    MS_LOG(EXCEPTION) << "a host tensor cannot have elements of " << id;
  }
  return *type;
}

const ElementType &GetElementType(DType dtype) {
  for (const ElementType &type : kElementTypes) {
    if (type.dtype == dtype) {
      return type;
    }
  }
  MS_LOG(EXCEPTION) << "a host tensor cannot have elements of " << NameOf(dtype);
}

}  // namespace internal
}  // namespace opgen
