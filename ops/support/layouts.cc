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

Layout Transposed(const Layout &base, const std::vector<int64_t> &dims) {
  if (!Axes(base.shape, dims).Reduced(/*keepdim=*/false).empty()) {
    Refuse({dims, " does not name every axis of ", base.shape});
  }
  Layout layout{{}, {}, base.offset};
  for (const int64_t dim : dims) {
    const int64_t axis = AxisIndex(dim, base.shape);
    layout.shape.push_back(base.shape[axis]);
    layout.strides.push_back(base.strides[axis]);
  }
  return layout;
}

Layout Narrowed(const Layout &base, int64_t dim, int64_t start, int64_t length) {
  const int64_t axis = AxisIndex(dim, base.shape);
  const int64_t first = start < 0 ? start + base.shape[axis] : start;
  if (first < 0 || length < 0 || length > base.shape[axis] - first) {
    Refuse({"cannot take ", length, " indices from ", start, " along axis ", axis, " of ",
            base.shape});
  }
  Layout layout = base;
  layout.shape[axis] = length;
  layout.offset += first * base.strides[axis];
  return layout;
}

Layout Reshaped(const Layout &base, const Shape &wanted) {
  if (!base.IsContiguous()) {
    Refuse({"cannot reshape a tensor that is not contiguous; call Contiguous first"});
  }
  const int64_t count = ElementCount(base.shape);
  Shape shape = wanted;
  for (int64_t &length : shape) {
    if (length == -1) {
      length = 1;
      const int64_t others = ElementCount(shape);  // Refuses a second -1.
      length = others == 0 ? 0 : count / others;
    }
  }
  if (ElementCount(shape) != count) {
    Refuse({"cannot reshape ", base.shape, " to ", wanted});
  }
  Layout layout = RowMajor(shape);
  layout.offset = base.offset;
  return layout;
}

std::vector<Layout> Pieces(const Layout &base, int64_t split_size, int64_t dim) {
  const int64_t length = base.shape[AxisIndex(dim, base.shape)];
  if (split_size <= 0) {
    Refuse({"split_size must be positive, got ", split_size});
  }
  std::vector<Layout> pieces;
  int64_t start = 0;
  do {
    const int64_t size = std::min(split_size, length - start);
    pieces.push_back(Narrowed(base, dim, start, size));
    start += size;
  } while (start < length);
  return pieces;
}

}  // namespace catalog
