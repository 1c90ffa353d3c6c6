#pragma once

#include "ops/op_def.h"

namespace opgen::internal {

// Whether the op's one result is a sequence of tensors, whose length only inference knows.
inline bool ReturnsSequence(const mindspore::ops::OpDef &op_def) {
  using mindspore::ops::DT_LIST_TENSOR;
  using mindspore::ops::DT_TUPLE_TENSOR;
  return op_def.returns_.size() == 1 && (op_def.returns_[0].arg_dtype_ == DT_TUPLE_TENSOR ||
                                         op_def.returns_[0].arg_dtype_ == DT_LIST_TENSOR);
}

}  // namespace opgen::internal
