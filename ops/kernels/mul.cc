#include "infer/ops_func_impl/mul.h"

#include "opgen/host_kernel.h"
#include "ops/support/shapes.h"
#include "ops/support/types.h"

namespace mindspore::ops {
namespace {

void MulKernel(const ValuePtrList &args) {
  opgen::Elements output(args.back());
  const opgen::Elements input(args[0], output.shape());
  const opgen::Elements other(args[1], output.shape());
  for (int64_t i = 0; i < output.size(); ++i) {
    output.Set(i, input[i] * other[i]);
  }
}

const opgen::KernelRegistration kRegistration("Mul", "aclnnMul", MulKernel, catalog::WideTypes());

}  // namespace

ShapeArray MulInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {catalog::BroadcastShape(inputs[0]->GetShape(), inputs[1]->GetShape())};
}

std::vector<TypeId> MulInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {catalog::CommonType(inputs, {0, 1})};
}

}  // namespace mindspore::ops
