#pragma once

#include "ops/ops_func_impl/op_func_impl.h"

namespace mindspore::ops {
class StretchTwiceFuncImpl : public OpFuncImpl {};
}  // namespace mindspore::ops
