// What the view ops do to a layout. Their infers, their kernels and each release's hooks share it.
#pragma once

#include <cstdint>
#include <vector>

#include "ops/support/checks.h"

namespace catalog {

// Where a tensor's elements lie in its storage, counted in elements.
struct Layout {
  std::vector<int64_t> shape;
  std::vector<int64_t> strides;
  int64_t offset;

  // The place of the element with this row-major index.
  int64_t Place(int64_t index) const;
  bool IsContiguous() const;
};

Layout RowMajor(const Shape &shape);

// Repeats a row-major tensor of the shape `from`, so that it has the shape `to`.
Layout Broadcast(const Shape &from, const Shape &to);

// A layout has plain numbers, which a graph may not know yet. So the infer functions use these.
Shape TransposedShape(const Shape &shape, const std::vector<int64_t> &dims);
Shape NarrowedShape(const Shape &shape, int64_t dim, int64_t start, int64_t length);
Shape ReshapedShape(const Shape &shape, const Shape &wanted);
std::vector<Shape> PieceShapes(const Shape &shape, int64_t split_size, int64_t dim);

Layout Transposed(const Layout &base, const std::vector<int64_t> &dims);
Layout Narrowed(const Layout &base, int64_t dim, int64_t start, int64_t length);
// One extent of `wanted` may be -1.
Layout Reshaped(const Layout &base, const Shape &wanted);
std::vector<Layout> Pieces(const Layout &base, int64_t split_size, int64_t dim);

}  // namespace catalog
