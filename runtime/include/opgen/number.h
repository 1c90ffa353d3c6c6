#pragma once

#include <cstdint>
#include <type_traits>

#pragma GCC visibility push(default)
namespace opgen {

// An element of any tensor: an int64_t or a double. It lets one kernel serve every element type
// without templates, and without rounding large integers.
class Number {
 public:
  template <typename T, typename = std::enable_if_t<std::is_arithmetic_v<T>>>
  Number(T value) : is_integer_(std::is_integral_v<T>) {  // Implicit, so that literals mix in.
    if constexpr (std::is_integral_v<T>) {
      integer_ = static_cast<int64_t>(value);
    } else {
      real_ = static_cast<double>(value);
    }
  }

  bool is_integer() const { return is_integer_; }
  double ToDouble() const { return is_integer_ ? static_cast<double>(integer_) : real_; }
  // Rounds toward zero and saturates; NaN gives 0.
  int64_t ToInt64() const;

 private:
  bool is_integer_;
  union {
    int64_t integer_;
    double real_;
  };
};

// Two integers give an integer, which wraps on overflow. Any other pair is taken as doubles.
Number operator+(Number left, Number right);
Number operator-(Number left, Number right);
Number operator*(Number left, Number right);
bool operator==(Number left, Number right);
bool operator<(Number left, Number right);
inline bool operator!=(Number left, Number right) { return !(left == right); }
inline bool operator>(Number left, Number right) { return right < left; }

}  // namespace opgen
#pragma GCC visibility pop
