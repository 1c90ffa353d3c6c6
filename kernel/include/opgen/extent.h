// The length of an axis, as an infer function sees it. Include opgen/kernel.h to use it.
//
// Note on extents: a graph may be compiled before its shapes are known. An Extent is then no number, but reports to a
// Tracer what is computed from it and what it is compared with. Copying it into a plain number "pins" it, which
// always works, but nothing can follow the copy.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace opgen {

class Extent;

namespace internal {

enum class Operation : uint8_t { kAdd, kSubtract, kMultiply, kDivide, kRemainder, kAtMost };
enum class Relation : uint8_t { kEqual, kLess };

// AtMost(limit) is this plus the limit, which no other extent is near.
inline constexpr int64_t kAtMostZero = INT64_MIN;
constexpr bool IsBound(int64_t extent) { return extent < kAtMostZero / 2; }
constexpr int64_t RoomFor(int64_t extent) { return IsBound(extent) ? extent - kAtMostZero : extent; }

constexpr int64_t Compute(Operation operation, int64_t left, int64_t right) {
  const uint64_t a = left, b = right;  // These wrap, where a signed overflow would be undefined.
  if (operation == Operation::kAdd) return a + b;
  if (operation == Operation::kSubtract) return a - b;
  if (operation == Operation::kMultiply) return a * b;
  if (operation == Operation::kAtMost) return left < 0 ? left : kAtMostZero + left;
  if (right == 0) throw std::domain_error("an extent was divided by zero");
  return operation == Operation::kDivide ? left / right : left % right;
}

// A runtime's account of the extents that it does not know. Of two operands, at least one is its own.
class Tracer {
 public:
  virtual Extent Apply(Operation operation, Extent left, Extent right) = 0;
  virtual bool Holds(Relation relation, Extent left, Extent right) = 0;
  virtual int64_t Pin(Extent extent) = 0;
  virtual std::string Describe(Extent extent) = 0;  // For a message, on which nothing may depend.

 protected:
  ~Tracer() = default;
};

template <typename T>
inline constexpr bool kIsExtent = std::is_base_of_v<Extent, T>;
template <typename T>
inline constexpr bool kIsWhole = kIsExtent<T> || std::is_integral_v<T> || std::is_enum_v<T>;

}  // namespace internal

// It mixes with numbers as an int64_t does, but needs a cast to become an `int`. The two arms of a `?:` must convert
// in just one direction, and this way `keep ? 1 : extent` stays an Extent. For the same reason, no wider integer
// becomes one unasked.
class Extent {
 public:
  constexpr Extent() = default;
  template <typename Int, std::enable_if_t<std::is_same_v<Int, int>, int> = 0>
  constexpr Extent(Int value) : value_(value) {}
  constexpr explicit Extent(int64_t value) : value_(value) {}
  // For runtimes: what `tracer` knows as `term`.
  constexpr Extent(internal::Tracer *tracer, int64_t term) : value_(term), tracer_(tracer) {}

  template <typename Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  constexpr Extent &operator=(Number value) {
    return *this = Extent(static_cast<int64_t>(value));
  }

  template <typename Number,
            std::enable_if_t<
                std::is_arithmetic_v<Number> && !std::is_same_v<Number, int> && !std::is_same_v<Number, bool>, int> = 0>
  constexpr operator Number() const {
    return static_cast<Number>(Pinned());
  }
  template <typename Int64, std::enable_if_t<std::is_same_v<Int64, int64_t>, int> = 0>
  constexpr operator Int64 &() & {
    *this = Extent(Pinned());
    return value_;
  }
  constexpr explicit operator int() const { return static_cast<int>(Pinned()); }
  constexpr explicit operator bool() const { return !Is(internal::Relation::kEqual, 0); }

  constexpr Extent operator+() const { return *this; }
  constexpr Extent operator-() const { return Extent().With(internal::Operation::kSubtract, *this); }
  constexpr Extent &operator++() { return *this = With(internal::Operation::kAdd, 1); }
  constexpr Extent &operator--() { return *this = With(internal::Operation::kSubtract, 1); }
  constexpr Extent operator++(int) { return Replace(With(internal::Operation::kAdd, 1)); }
  constexpr Extent operator--(int) { return Replace(With(internal::Operation::kSubtract, 1)); }

  // The rest is for the operators below, and for runtimes.
  constexpr Extent With(internal::Operation operation, const Extent &other) const {
    internal::Tracer *tracer = tracer_ ? tracer_ : other.tracer_;
    return tracer ? tracer->Apply(operation, *this, other) : Extent(Compute(operation, value_, other.value_));
  }

  constexpr bool Is(internal::Relation relation, const Extent &other) const {
    if (internal::Tracer *tracer = tracer_ ? tracer_ : other.tracer_) return tracer->Holds(relation, *this, other);
    return relation == internal::Relation::kEqual ? value_ == other.value_ : value_ < other.value_;
  }

  constexpr internal::Tracer *tracer() const { return tracer_; }  // Null for a number.
  constexpr int64_t term() const { return value_; }               // Or that number.

 private:
  constexpr int64_t Pinned() const { return tracer_ ? tracer_->Pin(*this) : value_; }

  constexpr Extent Replace(Extent next) {
    const Extent last = *this;
    *this = next;
    return last;
  }

  int64_t value_ = 0;
  internal::Tracer *tracer_ = nullptr;
};

namespace internal {

// A parameter that takes an Extent or any integer.
struct AnyExtent : Extent {
  constexpr AnyExtent(const Extent &extent) : Extent(extent) {}
  template <typename Integer, std::enable_if_t<std::is_integral_v<Integer> || std::is_enum_v<Integer>, int> = 0>
  constexpr AnyExtent(Integer value) : Extent(static_cast<int64_t>(value)) {}
};

template <typename A, typename B>
using IfMixed = std::enable_if_t<(kIsExtent<A> && (kIsWhole<B> || std::is_floating_point_v<B>)) ||
                                     (kIsExtent<B> && (kIsWhole<A> || std::is_floating_point_v<A>)),
                                 int>;

template <typename T>
constexpr auto Plain(const T &value) {
  return static_cast<std::conditional_t<kIsExtent<T>, int64_t, T>>(value);
}

}  // namespace internal

// With a floating-point operand, these pin the other.
#define OPGEN_OPERATOR(symbol, ...)                                               \
  template <typename A, typename B, internal::IfMixed<A, B> = 0>                  \
  constexpr auto operator symbol(const A &left, const B &right) {                 \
    if constexpr (internal::kIsWhole<A> && internal::kIsWhole<B>) {               \
      using internal::Operation, internal::Relation;                              \
      const Extent a = internal::AnyExtent(left), b = internal::AnyExtent(right); \
      return __VA_ARGS__;                                                         \
    } else {                                                                      \
      return internal::Plain(left) symbol internal::Plain(right);                 \
    }                                                                             \
  }
#define OPGEN_ARITHMETIC(symbol, ...)                            \
  OPGEN_OPERATOR(symbol, __VA_ARGS__)                            \
  template <typename A, typename B, internal::IfMixed<A, B> = 0> \
  constexpr A &operator symbol## = (A & left, const B &right) {  \
    return left = static_cast<A>(left symbol right);             \
  }
OPGEN_ARITHMETIC(+, a.With(Operation::kAdd, b))
OPGEN_ARITHMETIC(-, a.With(Operation::kSubtract, b))
OPGEN_ARITHMETIC(*, a.With(Operation::kMultiply, b))
OPGEN_ARITHMETIC(/, a.With(Operation::kDivide, b))
OPGEN_ARITHMETIC(%, a.With(Operation::kRemainder, b))
OPGEN_ARITHMETIC(&, internal::Plain(a) & internal::Plain(b))
OPGEN_ARITHMETIC(|, internal::Plain(a) | internal::Plain(b))
OPGEN_ARITHMETIC(^, internal::Plain(a) ^ internal::Plain(b))
OPGEN_ARITHMETIC(<<, internal::Plain(a) << internal::Plain(b))
OPGEN_ARITHMETIC(>>, internal::Plain(a) >> internal::Plain(b))
OPGEN_OPERATOR(==, a.Is(Relation::kEqual, b))
OPGEN_OPERATOR(!=, !a.Is(Relation::kEqual, b))
OPGEN_OPERATOR(<, a.Is(Relation::kLess, b))
OPGEN_OPERATOR(>, b.Is(Relation::kLess, a))
OPGEN_OPERATOR(<=, !b.Is(Relation::kLess, a))
OPGEN_OPERATOR(>=, !a.Is(Relation::kLess, b))
#undef OPGEN_ARITHMETIC
#undef OPGEN_OPERATOR

// An extent that a graph does not know yet. Only <Class>InferDynamic gets one, or may give one.
inline constexpr int64_t kUnknown = -1;

// For an infer function: an extent that depends on the data. The kernel gets room for `limit`, and calls Shrink.
constexpr Extent AtMost(internal::AnyExtent limit) { return limit.With(internal::Operation::kAtMost, 0); }

}  // namespace opgen

// Infer functions call these by their qualified names, so they can stand nowhere else. None pins its operand.
namespace std {

constexpr opgen::Extent min(const opgen::Extent &a, int64_t b) { return b < a ? opgen::Extent(b) : a; }
constexpr opgen::Extent max(const opgen::Extent &a, int64_t b) { return a < b ? opgen::Extent(b) : a; }
constexpr opgen::Extent min(int64_t a, const opgen::Extent &b) { return min(b, a); }
constexpr opgen::Extent max(int64_t a, const opgen::Extent &b) { return max(b, a); }
constexpr opgen::Extent abs(const opgen::Extent &a) { return a < 0 ? -a : a; }

inline string to_string(const opgen::Extent &extent) {
  return extent.tracer() ? extent.tracer()->Describe(extent) : to_string(extent.term());
}

}  // namespace std

namespace opgen {

template <typename Traits>
std::basic_ostream<char, Traits> &operator<<(std::basic_ostream<char, Traits> &stream, const Extent &extent) {
  return stream << std::to_string(extent);
}

}  // namespace opgen
