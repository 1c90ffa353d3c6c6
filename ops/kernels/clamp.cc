#include "infer/ops_func_impl/clamp.h"

#include "opgen/host_kernel.h"
#include "ops/support/types.h"

namespace mindspore::ops {
namespace {

void ClampKernel(const ValuePtrList &args) {
  const opgen::Elements input(args[0]);
  opgen::Elements output(args.back());
  const ValuePtr &min = args[1];
  const ValuePtr &max = args[2];
  for (int64_t i = 0; i < output.size(); ++i) {
    opgen::Number value = input[i];
    if (!min->isa<None>() && value < opgen::ToNumber(min)) {
      value = opgen::ToNumber(min);
    }
    if (!max->isa<None>() && value > opgen::ToNumber(max)) {
      value = opgen::ToNumber(max);
    }
    output.Set(i, value);
  }
}

const opgen::KernelRegistration kRegistration("Clamp", "aclnnClamp", ClampKernel,
                                              catalog::WideTypes());

}  // namespace

ShapeArray ClampInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {inputs[0]->GetShape()};
}

std::vector<TypeId> ClampInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  const TypeId type = inputs[0]->GetType();
  catalog::CheckScalarSuits(inputs[1], type);
  catalog::CheckScalarSuits(inputs[2], type);
  return {type};
}

}  // namespace mindspore::ops
