// An op made of other ops. It reaches them through their factories, so it serves every backend.
#include "kernel/cpu/pyboost/customize/dense.h"  // Every backend declares the same function.

#include "kernel/common/pyboost/auto_generate/add.h"
#include "kernel/common/pyboost/auto_generate/matmul.h"
#include "kernel/common/pyboost/auto_generate/transpose.h"
#include "kernel/common/pyboost/op_register.h"

namespace mindspore::kernel::pyboost {

void DenseCustomize(const std::shared_ptr<OpRunner> &op, const BaseTensorPtr &input,
                    const BaseTensorPtr &weight, const std::optional<BaseTensorPtr> &bias) {
  // Inferring first reports bad arguments as Dense's, not as those of one of its parts.
  OpRunner::InferOpOutput(op, input, weight, bias);
  const std::string &device = op->device_context()->device_context_key().device_name_;

  const auto transpose = CREATE_PYBOOST_OP(Transpose, device);
  const auto matmul = CREATE_PYBOOST_OP(Matmul, device);
  const auto swap_axes = MakeValue(std::vector<int64_t>{1, 0})->cast<ValueTuplePtr>();
  BaseTensorPtr output = matmul->Call(input, transpose->Call(weight, swap_axes));
  if (bias.has_value()) {
    const auto add = CREATE_PYBOOST_OP(Add, device);
    output = add->Call(output, *bias, std::make_shared<Int64Imm>(1));
  }
  op->set_outputs({output});
}

}  // namespace mindspore::kernel::pyboost
