// Between opgen's DType and MindSpore's types.
#pragma once

#include "ir/dtype/op_dtype.h"
#include "mindapi/base/type_id.h"
#include "opgen/kernel.h"

namespace opgen::internal {

mindspore::TypeId IdOf(DType dtype);

// The type of a sequence's elements. Any other type is its own.
mindspore::ops::OP_DTYPE ElementOf(mindspore::ops::OP_DTYPE type);

inline bool IsSequence(mindspore::ops::OP_DTYPE type) { return ElementOf(type) != type; }

}  // namespace opgen::internal
