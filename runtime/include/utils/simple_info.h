#pragma once

#include <cstddef>
#include <memory>

#include "mindapi/base/shape_vector.h"

#pragma GCC visibility push(default)
namespace mindspore {

// A summary of an op's outputs.
struct ValueSimpleInfo {
  bool is_tuple_output_ = false;
  size_t size_ = 0;
  ShapeArray shape_vector_;
};
using ValueSimpleInfoPtr = std::shared_ptr<ValueSimpleInfo>;

}  // namespace mindspore
#pragma GCC visibility pop
