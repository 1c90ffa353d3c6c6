#include "infer/ops_func_impl/inplace_add.h"

#include "opgen/host_kernel.h"
#include "ops/support/shapes.h"
#include "ops/support/types.h"

namespace mindspore::ops {
namespace {

void InplaceAddKernel(const ValuePtrList &args) {
  opgen::Elements input(args[0]);
  const opgen::Elements other(args[1], input.shape());
  const opgen::Number alpha = opgen::ToNumber(args[2]);
  // The two may overlap, so every read comes before the first write.
  std::vector<opgen::Number> sums;
  for (int64_t i = 0; i < input.size(); ++i) {
    sums.push_back(input[i] + alpha * other[i]);
  }
  for (int64_t i = 0; i < input.size(); ++i) {
    input.Set(i, sums[i]);
  }
}

// It takes every type on the CPU too: a cast would have it write into a copy.
const opgen::KernelRegistration kRegistration("InplaceAdd", "aclnnInplaceAdd", InplaceAddKernel);

}  // namespace

ShapeArray InplaceAddInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  const ShapeVector input = inputs[0]->GetShape();
  const ShapeVector other = inputs[1]->GetShape();
  if (catalog::BroadcastShape(input, other) != input) {
    MS_LOG(EXCEPTION) << "cannot broadcast " << other << " to " << input;
  }
  return {input};
}

std::vector<TypeId> InplaceAddInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  const TypeId type = catalog::CommonType(inputs, {0, 1});
  catalog::CheckScalarSuits(inputs[2], type);
  return {type};
}

}  // namespace mindspore::ops
