#include "ops/support/shapes.h"

#include <memory>

namespace mindspore::ops::catalog {

int64_t ElementCount(const ShapeVector &shape) {
  // GetOriStrides refuses a shape whose count is negative or would overflow.
  return shape.empty() ? 1 : GetOriStrides(shape).front() * shape.front();
}

size_t AxisIndex(int64_t dim, const ShapeVector &shape) {
  const auto rank = static_cast<int64_t>(shape.size());
  if (dim < -rank || dim >= rank) {
    MS_LOG(EXCEPTION) << "the shape " << shape << " has no axis " << dim;
  }
  return static_cast<size_t>(dim < 0 ? dim + rank : dim);
}

std::vector<bool> AxisMask(const std::vector<int64_t> &dims, const ShapeVector &shape) {
  std::vector<bool> mask(shape.size(), false);
  for (const int64_t dim : dims) {
    const size_t axis = AxisIndex(dim, shape);
    if (mask[axis]) {
      MS_LOG(EXCEPTION) << dims << " names axis " << axis << " twice";
    }
    mask[axis] = true;
  }
  return mask;
}

ShapeVector BroadcastShape(const ShapeVector &left, const ShapeVector &right) {
  const bool left_is_longer = left.size() >= right.size();
  ShapeVector result = left_is_longer ? left : right;
  size_t axis = left_is_longer ? left.size() - right.size() : right.size() - left.size();
  for (const int64_t length : left_is_longer ? right : left) {
    if (result[axis] == 1) {
      result[axis] = length;
    } else if (length != 1 && length != result[axis]) {
      MS_LOG(EXCEPTION) << "cannot broadcast " << left << " with " << right;
    }
    ++axis;
  }
  return result;
}

ShapeVector ReducedShape(const ShapeVector &shape, const std::vector<bool> &mask, bool keepdim) {
  ShapeVector result;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (!mask[axis] || keepdim) {
      result.push_back(mask[axis] ? 1 : shape[axis]);
    }
  }
  return result;
}

void CheckOptionalVector(const InferInfoPtr &input, const char *name, int64_t length) {
  if (!input->IsNone() && input->GetShape() != ShapeVector{length}) {
    MS_LOG(EXCEPTION) << name << " must have the shape [" << length << "], got "
                      << input->GetShape();
  }
}

TensorStorageInfoPtr ViewOf(const OldTensorInfo &base, const ShapeVector &shape,
                            const std::vector<int64_t> &strides, int64_t skip) {
  return std::make_shared<TensorStorageInfo>(shape, strides, base.old_offset + skip, base.ori_shape,
                                             base.ori_strides, IsContiguous(shape, strides));
}

}  // namespace mindspore::ops::catalog
