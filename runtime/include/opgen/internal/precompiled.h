// Not public API. The headers that nearly every generated file and hook includes.
#pragma once

#include "kernel/ascend/pyboost/aclnn_utils.h"
#include "kernel/common/pyboost/op_register.h"
#include "opgen/internal/table_func_impl.h"
#include "ops/op_def.h"
#include "runtime/pynative/op_function/pyboost_grad_functions.h"
#include "runtime/pynative/op_function/value_converter.h"
#include "view/view_strides_calculator.h"
