#include "pinned_ops/pyboost/pinned_alias.h"

#include "pinned_ops/pyboost/pinned_scale.h"

namespace mindspore::kernel::pyboost {

void PinnedAliasCPUCustomize(const std::shared_ptr<OpRunner> &op, const tensor::TensorPtr &x) {
  OpRunner::InferOpOutput(op, x);
  const auto scale = CREATE_PYBOOST_OP(PinnedScale, device::DeviceType::kCPU);
  op->set_outputs({scale->Call(x, std::make_shared<FP32Imm>(3.0f), std::nullopt)});
}

}  // namespace mindspore::kernel::pyboost
