#include "infer/ops_func_impl/contiguous.h"

#include "opgen/host_kernel.h"

namespace mindspore::ops {
namespace {

void ContiguousKernel(const ValuePtrList &args) {
  const opgen::Elements input(args[0]);
  opgen::Elements output(args.back());
  for (int64_t i = 0; i < output.size(); ++i) {
    output.Set(i, input[i]);
  }
}

const opgen::KernelRegistration kRegistration("Contiguous", "aclnnContiguous", ContiguousKernel);

}  // namespace

ShapeArray ContiguousInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {inputs[0]->GetShape()};
}

std::vector<TypeId> ContiguousInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {inputs[0]->GetType()};
}

}  // namespace mindspore::ops
