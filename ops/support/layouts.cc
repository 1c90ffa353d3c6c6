#include "ops/support/layouts.h"

#include <algorithm>

#include "ops/support/shapes.h"

namespace catalog {

int64_t Layout::Place(int64_t index) const {
  int64_t place = offset;
  for (size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) {
    place += index % shape[axis] * strides[axis];
  }
  return place;
}

bool Layout::IsContiguous() const {
  const Layout dense = RowMajor(shape);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] != 1 && strides[axis] != dense.strides[axis]) {
      return ElementCount(shape) == 0;
    }
  }
  return true;
}

Layout RowMajor(const Shape &shape) {
  Layout layout{shape, shape, 0};
  int64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) {
    layout.strides[axis] = stride;
  }
  return layout;
}

Layout Broadcast(const Shape &from, const Shape &to) {
  Layout layout{to, std::vector<int64_t>(to.size(), 0), 0};
  const Layout dense = RowMajor(from);
  for (size_t axis = 0; axis < from.size(); ++axis) {
    layout.strides[to.size() - from.size() + axis] = from[axis] == 1 ? 0 : dense.strides[axis];
  }
  return layout;
}

Shape TransposedShape(const Shape &shape, const std::vector<int64_t> &dims) {
  if (!Axes(shape, dims).Reduced(/*keepdim=*/false).empty()) {
    Refuse({Shape(dims), " does not name every axis of ", shape});
  }
  Shape result = shape;
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    result[axis] = LengthOf(shape, dims[axis]);
  }
  return result;
}

Shape NarrowedShape(const Shape &shape, int64_t dim, int64_t start, int64_t length) {
  const int64_t axis = AxisIndex(dim, shape);
  const Extent first = start < 0 ? start + shape[axis] : Extent(start);
  if (first < 0 || length < 0 || length > shape[axis] - first) {
    Refuse({"cannot take ", length, " indices from ", start, " along axis ", axis, " of ", shape});
  }
  Shape result = shape;
  result[axis] = length;
  return result;
}

Shape ReshapedShape(const Shape &shape, const Shape &wanted) {
  const Extent count = TensorSpec{DType::kBool, shape}.size();
  Shape result = wanted;
  for (Extent &length : result) {
    if (length == -1) {
      length = 1;
      const Extent others = ElementCount(result);  // Refuses a second -1.
      length = others == 0 ? 0 : count / others;
    }
  }
  if (ElementCount(result) != count) {
    Refuse({"cannot reshape ", shape, " to ", wanted});
  }
  return result;
}

std::vector<Shape> PieceShapes(const Shape &shape, int64_t split_size, int64_t dim) {
  const int64_t axis = AxisIndex(dim, shape);
  if (split_size <= 0) {
    Refuse({"split_size must be positive, got ", split_size});
  }
  std::vector<Shape> pieces;
  Extent left = shape[axis];
  do {
    left -= pieces.emplace_back(shape)[axis] = std::min(split_size, left);
  } while (left > 0);
  return pieces;
}

Layout Transposed(const Layout &base, const std::vector<int64_t> &dims) {
  return {TransposedShape(base.shape, dims), TransposedShape(base.strides, dims), base.offset};
}

Layout Narrowed(const Layout &base, int64_t dim, int64_t start, int64_t length) {
  const Shape shape = NarrowedShape(base.shape, dim, start, length);
  const int64_t axis = AxisIndex(dim, shape);
  const int64_t first = start < 0 ? start + base.shape[axis] : start;
  return {shape, base.strides, base.offset + first * base.strides[axis]};
}

Layout Reshaped(const Layout &base, const Shape &wanted) {
  if (!base.IsContiguous()) {
    Refuse({"cannot reshape a tensor that is not contiguous; call Contiguous first"});
  }
  Layout layout = RowMajor(ReshapedShape(base.shape, wanted));
  layout.offset = base.offset;
  return layout;
}

std::vector<Layout> Pieces(const Layout &base, int64_t split_size, int64_t dim) {
  std::vector<Layout> pieces;
  for (const Shape &shape : PieceShapes(base.shape, split_size, dim)) {
    pieces.push_back(Narrowed(base, dim, pieces.size() * split_size, LengthOf(shape, dim)));
  }
  return pieces;
}

}  // namespace catalog
