#include "ops/support/elements.h"

#include <cmath>
#include <limits>
#include <type_traits>

namespace catalog {
namespace {

using opgen::BFloat16;
using opgen::Float16;

// No wide type holds uint64 or complex numbers.
template <typename Body>
void DispatchElement(DType dtype, const Body &body) {
  opgen::Dispatch<bool, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, Float16,
                  BFloat16, float, double>(dtype, body);
}

int64_t Truncate(double value) {
  using Limits = std::numeric_limits<int64_t>;
  if (std::fabs(value) >= 0x1p63) {
    return value > 0 ? Limits::max() : Limits::min();
  }
  return std::isnan(value) ? 0 : static_cast<int64_t>(value);
}

template <typename To, typename From>
To Convert(From value) {
  if constexpr (std::is_class_v<From>) {
    return Convert<To>(static_cast<float>(value));
  } else if constexpr (std::is_same_v<To, bool>) {
    return value != 0;
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    return static_cast<To>(Truncate(value));
  } else {
    return static_cast<To>(value);
  }
}

}  // namespace

template <typename T>
std::vector<T> Read(const Input &input) {
  return ReadView<T>(input, RowMajor(input.shape));
}

template <typename T>
std::vector<T> Read(const Input &input, const Shape &shape) {
  return ReadView<T>(input, Broadcast(input.shape, shape));
}

template <typename T>
std::vector<T> ReadView(const Input &input, const Layout &view) {
  std::vector<T> values(ElementCount(view.shape));
  DispatchElement(input.dtype, [&](auto zero) {
    const auto *data = input.data<decltype(zero)>();
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = Convert<T>(data[view.Place(i)]);
    }
  });
  return values;
}

template <typename T>
void Write(const std::vector<T> &values, const Output &output) {
  DispatchElement(output.dtype, [&](auto zero) {
    auto *data = output.data<decltype(zero)>();
    for (const T value : values) {
      *data++ = Convert<decltype(zero)>(value);
    }
  });
}

void CopyView(const Input &input, const Layout &view, const Output &output) {
  Widen(input.dtype, [&](auto zero) { Write(ReadView<decltype(zero)>(input, view), output); });
}

double MultiplyAdd(double sum, double left, double right) { return sum + left * right; }

int64_t MultiplyAdd(int64_t sum, int64_t left, int64_t right) {
  return static_cast<int64_t>(static_cast<uint64_t>(sum) +
                              static_cast<uint64_t>(left) * static_cast<uint64_t>(right));
}

void AddScaled(const Input &input, const Input &other, const Scalar &alpha, const Output &output) {
  Widen(output.dtype, [&](auto zero) {
    using T = decltype(zero);
    std::vector<T> sums = Read<T>(input, output.shape);
    const std::vector<T> terms = Read<T>(other, output.shape);
    for (size_t i = 0; i < sums.size(); ++i) {
      sums[i] = MultiplyAdd(sums[i], alpha.As<T>(), terms[i]);
    }
    Write(sums, output);
  });
}

std::vector<int64_t> PositionsOfMax(const Input &input, const Lanes &lanes) {
  std::vector<int64_t> positions(lanes.count(), 0);
  Widen(input.dtype, [&](auto zero) {
    const auto values = Read<decltype(zero)>(input);
    for (int64_t lane = 0; lane < lanes.count(); ++lane) {
      const auto at = [&](int64_t position) { return values[lanes.Index(lane, position)]; };
      int64_t &best = positions[lane];
      for (int64_t k = 1; k < lanes.length() && !std::isnan(at(best)); ++k) {
        best = std::isnan(at(k)) || at(k) > at(best) ? k : best;
      }
    }
  });
  return positions;
}

template <typename T>
void AddProducts(const std::vector<T> &left, const std::vector<T> &right, ProductSizes sizes,
                 std::vector<T> *sums) {
  const auto [batches, rows, depth, columns] = sizes;
  for (int64_t row = 0; row < batches * rows; ++row) {
    const int64_t matrix = row / rows * depth * columns;
    for (int64_t k = 0; k < depth; ++k) {
      for (int64_t column = 0; column < columns; ++column) {
        T &sum = (*sums)[row * columns + column];
        sum = MultiplyAdd(sum, left[row * depth + k], right[matrix + k * columns + column]);
      }
    }
  }
}

#define INSTANTIATE(T)                                                                      \
  template std::vector<T> Read(const Input &);                                              \
  template std::vector<T> Read(const Input &, const Shape &);                               \
  template std::vector<T> ReadView(const Input &, const Layout &);                          \
  template void Write(const std::vector<T> &, const Output &);                              \
  template void AddProducts(const std::vector<T> &, const std::vector<T> &, ProductSizes,   \
                            std::vector<T> *)
INSTANTIATE(double);
INSTANTIATE(int64_t);

}  // namespace catalog
