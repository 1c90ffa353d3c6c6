// What the built-in kernels compute with. It is written to be read, not to be fast.
#pragma once

#include <cmath>
#include <functional>

#include "host_ascend/src/values.h"

namespace opgen::host_ascend {

using Axes = std::vector<int64_t>;

// Sets each element of `out` to `function` of those of the broadcast inputs.
template <typename Function, typename... Tensors>
void Map(const Tensor &out, Function function, const Tensors &...inputs) {
  [&](const auto &...views) {
    for (int64_t i = 0, size = out.size(); i < size; ++i) out.Set(i, function(views[i]...));
  }(inputs.BroadcastTo(out.shape)...);
}

inline void Fill(const Tensor &out, Number value) {
  Map(out, [value] { return value; });
}

inline void AddScaled(const Tensor &x, const Tensor &y, Number alpha, const Tensor &out) {
  Map(out, [alpha](Number a, Number b) { return a + alpha * b; }, x, y);
}

inline void Scale(const Tensor &x, Number factor, const Tensor &out) {
  Map(out, [factor](Number a) { return a * factor; }, x);
}

// Folds the elements of `x` along some axes. No axes are all axes.
template <typename Combine>
std::vector<Number> Fold(const Tensor &x, const Axes &axes, Number start, Combine combine) {
  Shape kept = axes.empty() ? Shape(x.shape.size(), 1) : x.shape;
  for (const int64_t axis : axes) {
    if (!kept.empty()) kept.at(axis < 0 ? axis + kept.size() : axis) = 1;
  }
  const Tensor places = Tensor{nullptr, kept, internal::RowMajorStrides(kept), 0, 0, nullptr}.BroadcastTo(x.shape);
  std::vector<Number> folded(internal::Product(kept), start);
  for (int64_t i = 0, size = x.size(); i < size; ++i) folded[places.place(i)] = combine(folded[places.place(i)], x[i]);
  return folded;
}

inline void Sum(const Tensor &x, const Axes &axes, const Tensor &out, bool is_mean) {
  const std::vector<Number> sums = Fold(x, axes, 0, std::plus<>());
  for (int64_t i = 0; i < out.size(); ++i) out.Set(i, is_mean ? sums.at(i) * out.size() / x.size() : sums.at(i));
}

inline void Greatest(const Tensor &x, const Axes &axes, const Tensor &out) {
  const auto greatest = Fold(x, axes, -INFINITY, [](Number a, Number b) { return a > b || a != a ? a : b; });
  for (int64_t i = 0; i < out.size(); ++i) out.Set(i, greatest.at(i));
}

// Sets `out` to `finish(index, element of x @ y)`.
template <typename Finish>
void Multiply(Tensor x, Tensor y, const Tensor &out, Finish finish) {
  Require(x.shape.size() >= 2 && y.shape.size() >= 2, "the stand-in multiplies matrices, not vectors");
  const int64_t rows = x.shape.end()[-2], inner = x.shape.back(), columns = y.shape.back();
  const auto batched = [&out](const Tensor &matrix, int64_t height, int64_t width) {
    Shape shape(out.shape.begin(), out.shape.end() - 2);
    shape.insert(shape.end(), {height, width});
    return matrix.BroadcastTo(shape);
  };
  x = batched(x, rows, inner);
  y = batched(y, inner, columns);
  for (int64_t i = 0, size = out.size(); i < size; ++i) {
    const int64_t row = i / columns, batch = row / rows;
    Number sum = 0;
    for (int64_t k = 0; k < inner; ++k) sum += x[row * inner + k] * y[(batch * inner + k) * columns + i % columns];
    out.Set(i, finish(i, sum));
  }
}

inline void Multiply(const Tensor &x, const Tensor &y, const Tensor &out) {
  Multiply(x, y, out, [](int64_t, Number product) { return product; });
}

}  // namespace opgen::host_ascend
