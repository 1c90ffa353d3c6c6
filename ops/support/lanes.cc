#include "ops/support/lanes.h"

#include <cmath>

#include "ops/support/shapes.h"

namespace mindspore::ops::catalog {

Lanes::Lanes(const ShapeVector &shape, int64_t dim) {
  const size_t along = AxisIndex(dim, shape);
  length_ = shape[along];
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    count_ *= axis == along ? 1 : shape[axis];
    step_ *= axis > along ? shape[axis] : 1;
  }
}

int64_t PositionOfMax(const opgen::Elements &input, const Lanes &lanes, int64_t lane) {
  int64_t best = 0;
  for (int64_t position = 0; position < lanes.length(); ++position) {
    const opgen::Number value = input[lanes.Index(lane, position)];
    if (std::isnan(value.ToDouble())) {
      return position;
    }
    if (value > input[lanes.Index(lane, best)]) {
      best = position;
    }
  }
  return best;
}

void MultiplyRows(const opgen::Elements &left, const opgen::Elements &right,
                  int64_t rows_per_matrix, opgen::Elements *output) {
  const int64_t depth = left.shape().back();
  const int64_t columns = right.shape().back();
  for (int64_t i = 0; i < output->size(); ++i) {
    const int64_t row = i / columns;
    const int64_t column_start = row / rows_per_matrix * depth * columns + i % columns;
    opgen::Number sum = 0;
    for (int64_t k = 0; k < depth; ++k) {
      sum = sum + left[row * depth + k] * right[column_start + k * columns];
    }
    output->Set(i, sum);
  }
}

}  // namespace mindspore::ops::catalog
