#include "kernel/ascend/pyboost/customize/stretch_twice.h"

#include "kernel/common/pyboost/auto_generate/stretch.h"
#include "kernel/common/pyboost/op_register.h"

namespace mindspore::kernel::pyboost {

void StretchTwiceAscendCustomize(const std::shared_ptr<OpRunner> &op, const BaseTensorPtr &input,
                                 const ScalarPtr &factor) {
  const auto first = CREATE_PYBOOST_OP(Stretch, "Ascend");
  const auto second = CREATE_PYBOOST_OP(Stretch, "Ascend");
  op->set_outputs({second->Call(first->Call(input, factor), factor)});
}

}  // namespace mindspore::kernel::pyboost
