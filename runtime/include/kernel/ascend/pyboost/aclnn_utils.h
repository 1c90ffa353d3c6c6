#pragma once

#include <cstddef>
#include <cstdint>

#include "kernel/common/pyboost/pyboost_utils.h"
#include "opgen/internal/arguments.h"

#pragma GCC visibility push(default)
namespace opgen::internal {

void LaunchAclnn(const char *name, const mindspore::DeviceContext *device_context, size_t stream_id,
                 const mindspore::ValuePtrList &args);

// The kernel function of class C serves `aclnnC`. Constructing this makes it serve `name` too.
struct AclnnName {
  AclnnName(const char *name, const char *class_name);
};

// While one lives, a launch that runs the kernel function of that class gives it these values. The aclnn table may
// pass its kernel others.
class OwnCall {
 public:
  template <typename... Args>
  OwnCall(const char *class_name, const std::vector<mindspore::tensor::BaseTensorPtr> &outputs, const Args &...args)
      : OwnCall(class_name, Pack(args...), outputs) {}
  OwnCall(const OwnCall &) = delete;
  ~OwnCall();

 private:
  OwnCall(const char *class_name, mindspore::ValuePtrList args,
          const std::vector<mindspore::tensor::BaseTensorPtr> &outputs);
};

}  // namespace opgen::internal

namespace mindspore::kernel::pyboost {

// How Ascend's matrix unit may trade precision for speed. Here: 0, keep the inputs' type.
inline int8_t GetCubeMathType() { return 0; }

}  // namespace mindspore::kernel::pyboost
#pragma GCC visibility pop

// Runs the host kernel that is registered under the name `api`.
#define LAUNCH_ACLNN(api, device_context, stream_id, ...)         \
  ::opgen::internal::LaunchAclnn(#api, device_context, stream_id, \
                                 ::opgen::internal::Pack(__VA_ARGS__))
