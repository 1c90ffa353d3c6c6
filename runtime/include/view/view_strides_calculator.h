#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "ir/base_tensor.h"
#include "ir/primitive.h"
#include "ir/tensor_storage_info.h"
#include "mindapi/base/macros.h"

#pragma GCC visibility push(default)
namespace mindspore::ops {

using mindspore::TensorStorageInfoPtrList;

// The layout that a new view starts from. The fields are those of TensorStorageInfo.
struct OldTensorInfo {
  ShapeVector old_shape;
  std::vector<int64_t> old_strides;
  ShapeVector ori_shape;
  std::vector<int64_t> ori_strides;
  size_t old_offset;
};
using OldTensorInfoPtr = std::shared_ptr<OldTensorInfo>;

OldTensorInfoPtr GetOldTensorInfo(const tensor::BaseTensorPtr &tensor);

// The row-major strides of `shape`.
std::vector<int64_t> GetOriStrides(const ShapeVector &shape);
bool IsContiguous(const ShapeVector &shape, const std::vector<int64_t> &strides);

}  // namespace mindspore::ops
#pragma GCC visibility pop
