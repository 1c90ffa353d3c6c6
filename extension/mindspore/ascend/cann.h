// What the core's aclnn launch needs of MindSpore.
#pragma once

#include "extension/mindspore/definition/values.h"
#include "kernel/aclnn.h"
#include "opgen/release/ascend.h"

namespace opgen::internal {

namespace acl = mindspore::device::ascend;

constexpr Cann kCann = {
    [](const char *symbol) { return acl::GetOpApiFunc(symbol); },
    [](const char *kernel) -> std::string {
      const std::string name = kernel;
      CHECK_AND_THROW_RECOVERABLE_ERROR(name);
      const char *message = CALL_ASCEND_API(aclGetRecentErrMsg);
      return message != nullptr ? message : "CANN gives no reason";
    },
};

inline int8_t CubeMathType() {
  return static_cast<int8_t>(acl::OpApiUtil::GetCubeMathType(acl::OpApiUtil::IsAllowMatmulHF32()));
}

// MS_DEV_RUNTIME_CONF's aclnn_cache_queue_length overrides it, as it does for built-in ops.
inline size_t ExecutorCapacity() { return acl::GetCacheCapaticy() < 0 ? 1024 : acl::GetCacheCapaticy(); }

// An executor is planned for a number of cores, which the user may limit for each stream.
inline std::shared_ptr<AclnnExecutor> Plan(AclnnKernel *kernel, const AclnnCall &call) {
  if (!mindspore::runtime::RuntimeConf::GetInstance()->IsEnableResLimit()) return kernel->Plan(call);
  return std::make_shared<AclnnExecutor>(*kernel, call, /*wants_repeats=*/false);
}

// Gives a tensor the storage shape and the format that MindSpore's own launches give it.
template <typename Tensor>
void Describe(const Tensor &tensor, const mindspore::TensorStorageInfoPtr &view, bool is_flat, Argument *argument) {
  const bool is_fractal = tensor.format() == mindspore::Format::FRACTAL_NZ;
  if (is_fractal) argument->format = ACL_FORMAT_FRACTAL_NZ;
  argument->storage_shape = view ? view->ori_shape : argument->shape;
  if (is_flat && !(is_fractal && view)) argument->storage_shape = {Product(argument->storage_shape)};
}

}  // namespace opgen::internal
