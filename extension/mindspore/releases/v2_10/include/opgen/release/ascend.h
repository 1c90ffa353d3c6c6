// What the adapter needs of MindSpore 2.10's Ascend plugin.
#pragma once

#include "custom_pass_api.h"
#include "kernel/ascend/acl_ir/op_api_exec.h"
#include "kernel/ascend/aclnn/kernel_mod_impl/aclnn_kernel_mod.h"
#include "kernel/ascend/aclnn/pyboost_impl/aclnn_utils.h"
#include "opgen/release/runtime.h"
#include "pybind11/pybind11.h"

namespace opgen::release {

inline constexpr char kPassModule[] = "mindspore.graph";  // It has register_custom_pass.

}  // namespace opgen::release
