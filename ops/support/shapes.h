// Rules about shapes that several ops share. A broken rule throws.
#pragma once

#include <cstdint>
#include <vector>

#include "ops/support/checks.h"

namespace catalog {

// Refuses a shape with a negative extent, or with more elements than can be counted.
Extent ElementCount(const Shape &shape);

// The position of axis `dim`, which counts from the last if it is negative.
int64_t AxisIndex(int64_t dim, const Shape &shape);

Shape BroadcastShape(const Shape &left, const Shape &right);

Extent LengthOf(const Shape &shape, int64_t dim);

// Some of the axes of a shape.
class Axes {
 public:
  // No axis may be named twice.
  Axes(const Shape &shape, const std::vector<int64_t> &dims);
  static Axes All(const Shape &shape);
  ~Axes();

  // The shape without these axes, or with length 1 along them if `keepdim`.
  Shape Reduced(bool keepdim) const;
  void RequireNotEmpty() const;

 private:
  Shape shape_;
  std::vector<bool> is_chosen_;
};

// Sees a tensor as lanes: the runs of elements along one axis. They are numbered as the elements
// of the tensor without that axis would be.
class Lanes {
 public:
  Lanes(const Shape &shape, int64_t dim);

  int64_t count() const { return count_; }
  int64_t length() const { return length_; }

  // The row-major index in the tensor of element `position` of `lane`.
  int64_t Index(int64_t lane, int64_t position) const {
    return (lane / step_ * length_ + position) * step_ + lane % step_;
  }

 private:
  int64_t count_ = 1;
  int64_t length_;
  int64_t step_ = 1;
};

}  // namespace catalog
