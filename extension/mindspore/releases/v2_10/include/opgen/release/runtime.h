// What the adapter needs of MindSpore 2.10 on any device.
#pragma once

#include "include/backend/common/kernel_graph/kernel_graph.h"
#include "include/pynative/utils/pyboost/functions/auto_generate/functions.h"
#include "include/pynative/utils/pyboost/functions/auto_grad_guard.h"
#include "include/pynative/utils/pyboost/kernel_mod_cache.h"
#include "include/pynative/utils/pyboost/op_runner.h"
#include "include/pynative/utils/runtime/op_runner.h"
#include "include/runtime/hardware_abstract/kernel_base/kernel.h"
#include "include/runtime/pipeline/pipeline.h"
#include "include/utils/custom_pass/custom_pass_plugin.h"
#include "include/utils/tensor_py.h"
#include "ir/func_graph.h"
#include "ir/graph_utils.h"
#include "ir/manager.h"
#include "ir/tensor.h"
#include "kernel/cpu/cpu_kernel.h"
#include "ops/infer_info/infer_info_utils.h"
#include "ops/ops_frontend_func_impl.h"
#include "thread/actor_threadpool.h"
#include "utils/current_state.h"

namespace opgen::release {

// kernel::GetActorMgrInnerThreadPool, which gives the CPU kernels' threads. It is in a plugin, which nothing can link
// to before MindSpore has loaded it.
inline constexpr char kCpuPlugin[] = "libmindspore_ops_cpu.so";
inline constexpr char kThreadPoolSymbol[] = "_ZN9mindspore6kernel26GetActorMgrInnerThreadPoolEv";

// The attribute in which the compiler records how many inputs it made of each sequence.
inline constexpr char kUnfoldedSizes[] = "dyn_input_sizes";

// The nodes that give a view eagerly, though their OpDefs do not say so.
inline constexpr const char *kViewOps[] = {
    "AsStrided", "BroadcastTo", "Chunk", "Diagonal",      "ExpandDims",   "Flatten", "FlattenExt",
    "Narrow",    "Reshape",     "Slice", "SelectExtView", "SliceExt",     "Split",   "SplitTensor",
    "Squeeze",   "Transpose",   "View",  "SplitWithSize", "StridedSlice", "Unstack", "TransposeExtView"};

// The attributes of a node that the compiler has differentiated, and of the nodes of its gradient.
inline constexpr char kForwardId[] = "unique_id", kBackwardId[] = "forward_unique_id";

// A Python float is an FP32Imm, which may have the whole value beside the rounded one.
inline mindspore::ValuePtr BoxFloat(double value) {
  const auto boxed = std::make_shared<mindspore::FP32Imm>(static_cast<float>(value));
  boxed->set_prim_value(value);
  return boxed;
}

inline double WholeValue(const mindspore::FP32Imm &boxed) {
  return static_cast<float>(boxed.prim_value()) == boxed.value() && boxed.prim_value() != 0 ? boxed.prim_value()
                                                                                            : boxed.value();
}

// Null unless the compiler's frontend is inferring.
inline mindspore::CNodePtr NodeBeingInferred() {
  mindspore::AnfNodePtr node;
  if (const auto &provide = mindspore::abstract::AbstractBase::trace_node_provider_) provide(&node);
  return mindspore::dyn_cast<mindspore::CNode>(node);
}

inline void WaitForQueuedKernels() { mindspore::runtime::Pipeline::Get().WaitBackend(); }

}  // namespace opgen::release
