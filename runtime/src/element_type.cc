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
  return value;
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

// IEEE 754 binary16: a sign bit, five exponent bits and ten fraction bits.
constexpr int kHalfSign = 0x8000;
constexpr int kHalfInfinity = 0x7c00;
constexpr int kHalfNan = 0x7e00;
constexpr int kHalfFractionBits = 10;
constexpr int kHalfImplicitOne = 1 << kHalfFractionBits;
constexpr int kHalfMinExponent = -14;
constexpr double kHalfOverflow = 65520;  // The least magnitude that rounds to infinity.

Number LoadHalf(const std::byte *source) {
  const auto bits = static_cast<int>(Load<uint16_t>(source).ToInt64());
  const int rest = bits & ~kHalfSign;
  double magnitude = rest == kHalfInfinity ? INFINITY : NAN;
  if (rest < kHalfInfinity) {
    // How many doublings the spacing of values has had; subnormals and the first binade have none.
    const int scale = rest < kHalfImplicitOne ? 0 : (rest >> kHalfFractionBits) - 1;
    magnitude =
        std::ldexp(rest - scale * kHalfImplicitOne, scale + kHalfMinExponent - kHalfFractionBits);
  }
  return (bits & kHalfSign) != 0 ? -magnitude : magnitude;
}

void StoreHalf(Number number, std::byte *destination) {
  const double value = number.ToDouble();
  const double magnitude = std::fabs(value);
  int rest = std::isnan(value) ? kHalfNan : kHalfInfinity;
  if (magnitude < kHalfOverflow) {
    const bool is_subnormal = magnitude < std::ldexp(1.0, kHalfMinExponent);
    const int exponent = is_subnormal ? kHalfMinExponent : std::ilogb(magnitude);
    // Rounding up to the next binade carries into the exponent bits, as it should.
    const double significand = std::nearbyint(std::ldexp(magnitude, kHalfFractionBits - exponent));
    rest = (exponent - kHalfMinExponent) * kHalfImplicitOne + static_cast<int>(significand);
  }
  Store<uint16_t>(std::signbit(value) ? rest | kHalfSign : rest, destination);
}

template <typename T>
constexpr ElementType Native(mindspore::TypeId id, const char *name) {
  using Limits = std::numeric_limits<T>;
  return {id,      name,    sizeof(T), !Limits::is_integer, Limits::is_signed, Limits::digits,
          Load<T>, Store<T>};
}

constexpr ElementType kElementTypes[] = {
    Native<bool>(mindspore::kNumberTypeBool, "bool"),
    Native<int8_t>(mindspore::kNumberTypeInt8, "int8"),
    Native<int16_t>(mindspore::kNumberTypeInt16, "int16"),
    Native<int32_t>(mindspore::kNumberTypeInt32, "int32"),
    Native<int64_t>(mindspore::kNumberTypeInt64, "int64"),
    Native<uint8_t>(mindspore::kNumberTypeUInt8, "uint8"),
    {mindspore::kNumberTypeFloat16, "float16", sizeof(uint16_t), /*is_float=*/true,
     /*is_signed=*/true, kHalfFractionBits + 1, LoadHalf, StoreHalf},
    Native<float>(mindspore::kNumberTypeFloat32, "float32"),
    Native<double>(mindspore::kNumberTypeFloat64, "float64"),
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

}  // namespace internal
}  // namespace opgen
