// An infer function and an Ascend customize function in one source, which must load without CANN too.
#include "ascend_ops/by_hand.h"

#include "ascend_ops/pyboost/by_hand.h"
#include "kernel/ascend/aclnn/pyboost_impl/aclnn_utils.h"

opgen::TensorSpec ascend_ops::ByHandInfer(const opgen::TensorSpec &x, int64_t) { return x; }

namespace mindspore::kernel::pyboost {

tensor::TensorPtr ByHandAscendCustomize(const tensor::TensorPtr &x, const Int64ImmPtr &mistake) {
  const auto *context = runtime::OpRunner::GetDeviceContext(device::DeviceType::kAscend);
  const size_t stream = CurrentStream::id();
  std::vector<tensor::TensorPtr> outputs;
  PyBoostUtils::CreateOutputTensor(x->data_type(), mistake->value() == 3 ? ShapeVector{1} : x->shape(), &outputs);
  PyBoostUtils::PrepareOpInputs(context, stream, x);
  PyBoostUtils::PrepareOpOutputs(context, stream, outputs);
  PyBoostUtils::DispatchRun(std::make_shared<runtime::PyBoostDeviceTask>([=] {
    PyBoostUtils::MallocOpInputs(context, x);
    PyBoostUtils::MallocOpOutputs(context, outputs);
    if (mistake->value() == 1) {
      LAUNCH_ACLNN(aclnnScaleAdd, context, stream, x, int64_t{7}, 3.0F, outputs[0]);
    } else if (mistake->value() == 2) {
      LAUNCH_ACLNN(aclnnScaleAdd, context, stream, x, x, 3.0F, outputs[0], outputs[0]);
    } else if (mistake->value() == 4) {
      LAUNCH_ACLNN(aclnnPositives, context, stream, x, outputs[0]);
    } else if (mistake->value() == 5) {
      const std::vector<tensor::TensorPtr> terms = {x, x};
      // The second sets addresses.
      for (int i = 0; i < 2; ++i) LAUNCH_ACLNN(aclnnSummed, context, stream, terms, x, outputs[0]);
    } else {
      LAUNCH_ACLNN(aclnnScaleAdd, context, stream, x, x, 3.0F, outputs[0]);
    }
  }));
  return outputs[0];
}

}  // namespace mindspore::kernel::pyboost
