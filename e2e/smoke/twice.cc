#include "infer/ops_func_impl/twice.h"

#include "opgen/host_kernel.h"

namespace mindspore::ops {
namespace {

constexpr int kFactor = 2;

void TwiceKernel(const ValuePtrList &args) {
  const opgen::Elements input(args[0]);
  opgen::Elements output(args[1]);
  for (int64_t i = 0; i < output.size(); ++i) {
    output.Set(i, input[i] * kFactor);
  }
}

const opgen::KernelRegistration kRegistration("Twice", "aclnnTwice", TwiceKernel);

}  // namespace

ShapeArray TwiceInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {inputs[0]->GetShape()};
}

std::vector<TypeId> TwiceInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {inputs[0]->GetType()};
}

}  // namespace mindspore::ops
