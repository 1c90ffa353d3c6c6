// An op that decides whether to launch its kernel at all.
#include "kernel/cpu/pyboost/customize/contiguous.h"  // Every backend declares the same function.

namespace mindspore::kernel::pyboost {

void ContiguousCustomize(const std::shared_ptr<OpRunner> &op, const BaseTensorPtr &input) {
  MS_EXCEPTION_IF_NULL(input);
  if (input->is_contiguous()) {
    op->set_outputs({input});
    op->CreateOutputSimpleInfoForView();
    return;
  }

  OpRunner::InferOpOutput(op, input);
  PyBoostUtils::PrepareOpInputs(op->device_context(), op->stream_id(), input);
  PyBoostUtils::PrepareOpOutputs(op->device_context(), op->stream_id(), op->outputs());
  PyBoostUtils::DispatchRun(std::make_shared<runtime::PyBoostDeviceTask>([op, input] {
    const DeviceContext *device = op->device_context();
    const size_t stream = op->stream_id();
    PyBoostUtils::MallocOpInputs(device, input);
    PyBoostUtils::MallocOpOutputs(device, op->outputs());
    const auto from = PyBoostUtils::GetAddressInfo(device, stream, op->input_abs(), input);
    const auto to = PyBoostUtils::GetAddressInfo(device, stream, {op->output_abs()}, op->outputs());
    PyBoostUtils::LaunchKernel(op->primitive(), device, from, to, stream);
  }));
}

}  // namespace mindspore::kernel::pyboost
