#include "outer/ninefold.h"

#include "inner/pyboost/triple.h"
#include "outer/pyboost/ninefold.h"
#include "tests/mindspore_2_10/library/inner_cpu/op_register.h"

opgen::TensorSpec outer::NinefoldInfer(const opgen::TensorSpec &x) { return x; }

namespace mindspore::kernel::pyboost {

void NinefoldCPUCustomize(const std::shared_ptr<OpRunner> &op, const tensor::TensorPtr &x) {
  RegisterTestsMindspore210LibraryInnerCpu();
  if (!OpFactory<Triple>::Get().IsRegistered(device::DeviceType::kCPU)) MS_LOG(EXCEPTION) << "No class for Triple.";
  const auto triple = [](const auto &y) { return CREATE_PYBOOST_OP(Triple, device::DeviceType::kCPU)->Call(y); };
  op->set_outputs({triple(triple(x))});
}

}  // namespace mindspore::kernel::pyboost
