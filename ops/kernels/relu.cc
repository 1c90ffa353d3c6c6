#include "infer/ops_func_impl/relu.h"

#include "opgen/host_kernel.h"
#include "ops/support/types.h"

namespace mindspore::ops {
namespace {

void ReluKernel(const ValuePtrList &args) {
  const opgen::Elements input(args[0]);
  opgen::Elements output(args.back());
  for (int64_t i = 0; i < output.size(); ++i) {
    output.Set(i, input[i] < 0 ? 0 : input[i]);
  }
}

const opgen::KernelRegistration kRegistration("Relu", "aclnnRelu", ReluKernel,
                                              catalog::WideTypes());

}  // namespace

ShapeArray ReluInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {inputs[0]->GetShape()};
}

std::vector<TypeId> ReluInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {inputs[0]->GetType()};
}

}  // namespace mindspore::ops
