#pragma once

#include <string>
#include <vector>

#include "abstract/abstract_value.h"
#include "ir/primitive.h"
#include "runtime/hardware/device_context.h"
#include "utils/simple_info.h"

#pragma GCC visibility push(default)
namespace mindspore {

enum class InputType { kConstant, kParameter, kInput, kOpOutput, kUnkown };

namespace runtime {

// A call of an op by name. It refers to its arguments, which must outlive it.
struct OpRunnerInfo {
  const PrimitivePtr &prim;
  const std::string &device_target;
  const ValuePtrList &inputs;
  const AbstractBasePtrList &inputs_abs;
  const std::vector<InputType> &inputs_mask;
  AbstractBasePtr output_abs;
  ValueSimpleInfoPtr output_value_simple_info = nullptr;
};

class OpRunner {
 public:
  // Throws unless `device_name` is "Ascend", "GPU" or "CPU".
  static DeviceContext *GetDeviceContext(const std::string &device_name);
};

}  // namespace runtime
}  // namespace mindspore
#pragma GCC visibility pop
