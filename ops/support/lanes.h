// Loops that several kernels share.
#pragma once

#include <cstdint>

#include "opgen/host_kernel.h"

namespace mindspore::ops::catalog {

// Sees a tensor as lanes: the runs of elements along one axis. They are numbered as the elements
// of the tensor without that axis would be.
class Lanes {
 public:
  Lanes(const ShapeVector &shape, int64_t dim);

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

// The position in `lane` of its first NaN, or else of its first greatest element.
int64_t PositionOfMax(const opgen::Elements &input, const Lanes &lanes, int64_t lane);

// Multiplies the rows of `left` by the matrices of `right`, moving on to the next matrix after
// every `rows_per_matrix` rows.
void MultiplyRows(const opgen::Elements &left, const opgen::Elements &right,
                  int64_t rows_per_matrix, opgen::Elements *output);

}  // namespace mindspore::ops::catalog
