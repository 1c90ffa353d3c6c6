// Float16 and BFloat16, which C++17 lacks. Include opgen/kernel.h to use them.
#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <type_traits>

namespace opgen {
namespace internal {

template <typename To, typename From>
To BitCast(From from) {
  To to;
  std::memcpy(&to, &from, sizeof(to));
  return to;
}

// Drops the last `count` bits, rounding to the nearest and ties to even.
inline uint32_t RoundOff(uint32_t bits, uint32_t count) {
  return (bits + (1u << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

// IEEE 754 binary16: 5 bits of exponent and 10 of fraction.
struct Binary16 {
  static constexpr int kDigits = 11, kMaxExponent = 16;
  static constexpr uint32_t kBiasDifference = (127 - 15) << 23;

  static float Widen(uint16_t half) {
    const uint32_t sign = uint32_t{half & 0x8000u} << 16, magnitude = half & 0x7fffu;
    if (magnitude >= 0x7c00) return BitCast<float>(sign | 0x7f800000u | magnitude << 13);  // Infinite or NaN.
    if (magnitude >= 0x0400) return BitCast<float>(sign | ((magnitude << 13) + kBiasDifference));
    return BitCast<float>(sign | BitCast<uint32_t>(static_cast<float>(magnitude) / (1 << 24)));
  }

  static uint32_t Narrow(uint32_t bits) {
    const uint32_t sign = bits >> 16 & 0x8000u, magnitude = bits & 0x7fffffffu, exponent = magnitude >> 23;
    if (magnitude > 0x7f800000u) return sign | 0x7e00u;
    if (exponent >= 127 + 16) return sign | 0x7c00u;
    if (exponent >= 127 - 14) return sign | RoundOff(magnitude - kBiasDifference, 13);
    if (exponent < 127 - 25) return sign;
    return sign | RoundOff((magnitude & 0x7fffffu) | 0x800000u, 126 - exponent);  // Subnormal.
  }
};

// The upper half of a float.
struct Brain16 {
  static constexpr int kDigits = 8, kMaxExponent = 128;

  static float Widen(uint16_t half) { return BitCast<float>(uint32_t{half} << 16); }

  static uint32_t Narrow(uint32_t bits) {
    return (bits & 0x7fffffffu) > 0x7f800000u ? bits >> 16 | 0x0040u : RoundOff(bits, 16);
  }
};

// The bits of a float that rounds to a half as `number` does. Rounding to the nearest twice would not.
template <typename Number>
uint32_t FloatBits(Number number) {
  const float nearest = static_cast<float>(number);
  const uint32_t bits = BitCast<uint32_t>(nearest);
  if constexpr (std::is_arithmetic_v<Number> && !std::is_same_v<Number, float>) {
    const double error = static_cast<double>(number) - nearest;
    if (bits % 2 == 0 && (error < 0 || error > 0)) return (error < 0) == (bits >> 31) ? bits + 1 : bits - 1;
  }
  return bits;
}

template <typename Format>
struct Half {
  template <typename Number>
  using IfNumber = std::enable_if_t<std::is_convertible_v<Number, float>>;

  static constexpr int kDigits = Format::kDigits, kMaxExponent = Format::kMaxExponent;

  static constexpr Half FromBits(uint16_t bits) {
    Half half{};
    half.bits = bits;
    return half;
  }

  Half() = default;

  template <typename Number, typename = IfNumber<Number>>
  explicit Half(Number number) : bits(static_cast<uint16_t>(Format::Narrow(FloatBits(number)))) {}

  // So that generic code can say `T sum = {0}`.
  template <typename Number, typename = IfNumber<Number>>
  Half(std::initializer_list<Number> number) : Half(*number.begin()) {}

  template <typename Number, typename = IfNumber<Number>>
  Half &operator=(Number number) {
    return *this = Half(number);
  }

  operator float() const { return Format::Widen(bits); }

  Half &operator+=(float other) { return *this = float{*this} + other; }
  Half &operator-=(float other) { return *this = float{*this} - other; }
  Half &operator*=(float other) { return *this = float{*this} * other; }
  Half &operator/=(float other) { return *this = float{*this} / other; }

  uint16_t bits;
};

}  // namespace internal

// Each reads as a float, so arithmetic on them is a float's. Making one from a number rounds it to the nearest.
// `bits` and `FromBits` give and take the representation: `Float16::FromBits(0x3c00)` is `Float16{1}`.
using Float16 = internal::Half<internal::Binary16>;
using BFloat16 = internal::Half<internal::Brain16>;

}  // namespace opgen
