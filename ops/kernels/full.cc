#include "infer/ops_func_impl/full.h"

#include "opgen/host_kernel.h"

namespace mindspore::ops {
namespace {

void FullKernel(const ValuePtrList &args) {
  opgen::Elements output(args.back());
  const opgen::Number value = opgen::ToNumber(args[1]);
  for (int64_t i = 0; i < output.size(); ++i) {
    output.Set(i, value);
  }
}

const opgen::KernelRegistration kRegistration("Full", "aclnnFull", FullKernel);

}  // namespace

ShapeArray FullInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {inputs[0]->GetArrayValue<int64_t>()->ToVector()};
}

std::vector<TypeId> FullInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  if (inputs[2]->IsNone()) {
    return {inputs[1]->GetType()};
  }
  return {static_cast<TypeId>(*inputs[2]->GetScalarValue<int64_t>())};
}

}  // namespace mindspore::ops
