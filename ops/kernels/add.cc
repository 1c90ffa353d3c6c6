#include "infer/ops_func_impl/add.h"

#include "opgen/host_kernel.h"
#include "ops/support/shapes.h"
#include "ops/support/types.h"

namespace mindspore::ops {
namespace {

void AddKernel(const ValuePtrList &args) {
  opgen::Elements output(args.back());
  const opgen::Elements input(args[0], output.shape());
  const opgen::Elements other(args[1], output.shape());
  const opgen::Number alpha = opgen::ToNumber(args[2]);
  for (int64_t i = 0; i < output.size(); ++i) {
    output.Set(i, input[i] + alpha * other[i]);
  }
}

const opgen::KernelRegistration kRegistration("Add", "aclnnAdd", AddKernel, catalog::WideTypes());

}  // namespace

ShapeArray AddInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {catalog::BroadcastShape(inputs[0]->GetShape(), inputs[1]->GetShape())};
}

std::vector<TypeId> AddInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  const TypeId type = catalog::CommonType(inputs, {0, 1});
  catalog::CheckScalarSuits(inputs[2], type);
  return {type};
}

}  // namespace mindspore::ops
