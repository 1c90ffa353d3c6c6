// Rules about shapes and layouts that several ops share. A broken rule throws.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ops/ops_func_impl/op_func_impl.h"
#include "view/view_strides_calculator.h"

namespace mindspore::ops::catalog {

int64_t ElementCount(const ShapeVector &shape);

// The position of axis `dim`, which counts from the last if it is negative.
size_t AxisIndex(int64_t dim, const ShapeVector &shape);

// For each axis of `shape`, whether `dims` names it. No axis may be named twice.
std::vector<bool> AxisMask(const std::vector<int64_t> &dims, const ShapeVector &shape);

ShapeVector BroadcastShape(const ShapeVector &left, const ShapeVector &right);

// `shape` without the axes in `mask`, or with length 1 along them if `keepdim`.
ShapeVector ReducedShape(const ShapeVector &shape, const std::vector<bool> &mask, bool keepdim);

// `input` must be absent, or a vector of this length.
void CheckOptionalVector(const InferInfoPtr &input, const char *name, int64_t length);

// A view with this shape and these strides, which starts `skip` elements after `base` does.
TensorStorageInfoPtr ViewOf(const OldTensorInfo &base, const ShapeVector &shape,
                            const std::vector<int64_t> &strides, int64_t skip = 0);

}  // namespace mindspore::ops::catalog
