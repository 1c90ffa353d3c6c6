#include "ops/support/shapes.h"

#include <limits>

namespace catalog {

Extent ElementCount(const Shape &shape) {
  Extent count = 1;
  Extent room(std::numeric_limits<int64_t>::max());
  for (const Extent &extent : shape) {
    if (extent < 0 || extent > room) {
      Refuse({"a tensor cannot have the shape ", shape});
    }
    count *= extent;
    room /= std::max(extent, int64_t{1});
  }
  return count;
}

int64_t AxisIndex(int64_t dim, const Shape &shape) {
  const auto rank = static_cast<int64_t>(shape.size());
  if (dim < -rank || dim >= rank) {
    Refuse({"the shape ", shape, " has no axis ", dim});
  }
  return dim < 0 ? dim + rank : dim;
}

Shape BroadcastShape(const Shape &left, const Shape &right) {
  const bool left_is_longer = left.size() >= right.size();
  Shape result = left_is_longer ? left : right;
  size_t axis = left_is_longer ? left.size() - right.size() : right.size() - left.size();
  for (const Extent &length : left_is_longer ? right : left) {
    if (result[axis] == 1) {
      result[axis] = length;
    } else if (length != 1 && length != result[axis]) {
      Refuse({"cannot broadcast ", left, " with ", right});
    }
    ++axis;
  }
  return result;
}

Extent LengthOf(const Shape &shape, int64_t dim) { return shape[AxisIndex(dim, shape)]; }

Axes::Axes(const Shape &shape, const std::vector<int64_t> &dims)
    : shape_(shape), is_chosen_(shape.size(), false) {
  for (const int64_t dim : dims) {
    const int64_t axis = AxisIndex(dim, shape);
    if (is_chosen_[axis]) {
      Refuse({Shape(dims), " names axis ", axis, " twice"});
    }
    is_chosen_[axis] = true;
  }
}

Axes Axes::All(const Shape &shape) {
  Axes axes(shape, {});
  axes.is_chosen_.flip();
  return axes;
}

Axes::~Axes() = default;

Shape Axes::Reduced(bool keepdim) const {
  Shape result;
  for (size_t axis = 0; axis < shape_.size(); ++axis) {
    if (!is_chosen_[axis] || keepdim) {
      result.push_back(is_chosen_[axis] ? 1 : shape_[axis]);
    }
  }
  return result;
}

void Axes::RequireNotEmpty() const {
  for (size_t axis = 0; axis < shape_.size(); ++axis) {
    if (is_chosen_[axis] && shape_[axis] == 0) {
      Refuse({"axis ", static_cast<int64_t>(axis), " of ", shape_, " is empty"});
    }
  }
}

Lanes::Lanes(const Shape &shape, int64_t dim) {
  const auto along = static_cast<size_t>(AxisIndex(dim, shape));
  length_ = shape[along];
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    count_ *= axis == along ? 1 : shape[axis];
    step_ *= axis > along ? shape[axis] : 1;
  }
}

}  // namespace catalog
