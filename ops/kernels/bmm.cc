#include "infer/ops_func_impl/bmm.h"

#include "opgen/host_kernel.h"
#include "ops/support/lanes.h"
#include "ops/support/types.h"

namespace mindspore::ops {
namespace {

void BmmKernel(const ValuePtrList &args) {
  const opgen::Elements input(args[0]);
  opgen::Elements output(args[2]);  // On Ascend, the cube math type follows it.
  catalog::MultiplyRows(input, opgen::Elements(args[1]), input.shape()[1], &output);
}

const opgen::KernelRegistration kRegistration("Bmm", "aclnnBatchMatMul", BmmKernel,
                                              catalog::WideTypes());

}  // namespace

ShapeArray BmmInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  const ShapeVector input = inputs[0]->GetShape();
  const ShapeVector other = inputs[1]->GetShape();
  if (input.size() != 3 || other.size() != 3 || input[0] != other[0] || input[2] != other[1]) {
    MS_LOG(EXCEPTION) << "expected shapes [b, m, k] and [b, k, n], got " << input << " and "
                      << other;
  }
  return {{input[0], input[1], other[2]}};
}

std::vector<TypeId> BmmInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {catalog::CommonType(inputs, {0, 1})};
}

}  // namespace mindspore::ops
