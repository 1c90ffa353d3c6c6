#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "mindapi/base/shape_vector.h"

#pragma GCC visibility push(default)
namespace mindspore {

// Where a view's elements lie in its storage. Strides and the offset count elements; the `ori_`
// fields describe the tensor that owns the storage.
struct TensorStorageInfo {
  TensorStorageInfo(ShapeVector shape, std::vector<int64_t> strides, size_t storage_offset,
                    ShapeVector ori_shape, std::vector<int64_t> ori_strides, bool is_contiguous);

  ShapeVector shape;
  std::vector<int64_t> strides;
  size_t storage_offset;
  ShapeVector ori_shape;
  std::vector<int64_t> ori_strides;
  bool is_contiguous;
};
using TensorStorageInfoPtr = std::shared_ptr<TensorStorageInfo>;
using TensorStorageInfoPtrList = std::vector<TensorStorageInfoPtr>;

}  // namespace mindspore
#pragma GCC visibility pop
