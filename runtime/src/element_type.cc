// Numbers, and how each element type stores one.
#include "element_type.h"

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "opgen/internal/argument.h"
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

// MindSpore spells its dtypes as the table does.
#define OPGEN_ROW(name, ...) mindspore::kNumberType##name,
constexpr mindspore::TypeId kTypeIds[] = {OPGEN_DTYPES(OPGEN_ROW)};
#undef OPGEN_ROW

template <typename T>
constexpr bool kIsComplex = kIsA<T, std::complex>;

struct Range {
  int digits;        // Of magnitude, in binary.
  int max_exponent;  // 0 for an integer type.
  bool is_signed;
  bool is_complex = false;
};

template <typename T>
constexpr Range RangeOf(T) {
  if constexpr (kIsComplex<T>) {
    const Range part = RangeOf(typename T::value_type());
    return {part.digits, part.max_exponent, true, true};
  } else if constexpr (std::is_class_v<T>) {
    return {T::kDigits, T::kMaxExponent, true};
  } else {
    return {std::numeric_limits<T>::digits, std::numeric_limits<T>::max_exponent,
            std::is_signed_v<T>};
  }
}

}  // namespace

mindspore::TypeId IdOf(DType dtype) { return kTypeIds[static_cast<size_t>(dtype)]; }

std::optional<DType> FindDType(int64_t id) {
  for (const DTypeRow &row : kDTypes) {
    if (IdOf(row.dtype) == id) {
      return row.dtype;
    }
  }
  return std::nullopt;
}

DType DTypeFromId(int64_t id) {
  if (const auto dtype = FindDType(id)) {
    return *dtype;
  }
  MS_LOG(EXCEPTION) << "a host tensor cannot have elements of "
                    << static_cast<mindspore::TypeId>(id);
}

bool Holds(DType dtype, DType other) {
  const auto range_of = [](auto zero) { return RangeOf(zero); };
  const Range wide = WithZeroOf(dtype, range_of), narrow = WithZeroOf(other, range_of);
  return wide.digits >= narrow.digits && wide.max_exponent >= narrow.max_exponent &&
         wide.is_signed >= narrow.is_signed && wide.is_complex >= narrow.is_complex;
}

Number LoadNumber(DType dtype, const std::byte *source) {
  return WithZeroOf(dtype, [source](auto value) -> Number {
    using T = decltype(value);
    if constexpr (kIsComplex<T>) {
      MS_LOG(EXCEPTION) << "an opgen::Number cannot be complex";
    } else {
      std::memcpy(&value, source, sizeof value);
      return static_cast<std::conditional_t<std::is_class_v<T>, float, T>>(value);
    }
  });
}

void StoreNumber(DType dtype, Number number, std::byte *destination) {
  WithZeroOf(dtype, [&](auto value) {
    using T = decltype(value);
    if constexpr (std::is_same_v<T, bool>) {
      value = number != 0;
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(number.ToInt64());
    } else {
      value = static_cast<T>(number.ToDouble());
    }
    std::memcpy(destination, &value, sizeof value);
  });
}

}  // namespace internal
}  // namespace opgen
