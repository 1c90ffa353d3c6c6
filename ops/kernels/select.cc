#include "infer/ops_func_impl/select.h"

#include "opgen/host_kernel.h"
#include "ops/support/shapes.h"
#include "ops/support/types.h"

namespace mindspore::ops {
namespace {

void SelectKernel(const ValuePtrList &args) {
  opgen::Elements output(args.back());
  const opgen::Elements condition(args[0], output.shape());
  const opgen::Elements input(args[1], output.shape());
  const opgen::Elements other(args[2], output.shape());
  for (int64_t i = 0; i < output.size(); ++i) {
    output.Set(i, condition[i] != 0 ? input[i] : other[i]);
  }
}

const opgen::KernelRegistration kRegistration("Select", "aclnnSWhere", SelectKernel);

}  // namespace

ShapeArray SelectInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  const ShapeVector values = catalog::BroadcastShape(inputs[1]->GetShape(), inputs[2]->GetShape());
  return {catalog::BroadcastShape(inputs[0]->GetShape(), values)};
}

std::vector<TypeId> SelectInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  if (inputs[0]->GetType() != kNumberTypeBool) {
    MS_LOG(EXCEPTION) << "condition must be a bool tensor, got " << inputs[0]->GetType();
  }
  return {catalog::CommonType(inputs, {1, 2})};
}

}  // namespace mindspore::ops
