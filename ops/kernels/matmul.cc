#include "infer/ops_func_impl/matmul.h"

#include "opgen/host_kernel.h"
#include "ops/support/lanes.h"
#include "ops/support/types.h"

namespace mindspore::ops {
namespace {

void MatmulKernel(const ValuePtrList &args) {
  const opgen::Elements input(args[0]);
  opgen::Elements output(args.back());
  const int64_t rows = catalog::Lanes(input.shape(), -1).count();
  catalog::MultiplyRows(input, opgen::Elements(args[1]), rows, &output);
}

const opgen::KernelRegistration kRegistration("Matmul", "aclnnMatmul", MatmulKernel,
                                              catalog::WideTypes());

}  // namespace

ShapeArray MatmulInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  ShapeVector shape = inputs[0]->GetShape();
  const ShapeVector other = inputs[1]->GetShape();
  if (shape.empty() || other.size() != 2 || shape.back() != other[0]) {
    MS_LOG(EXCEPTION) << "expected shapes [..., k] and [k, n], got " << shape << " and " << other;
  }
  shape.back() = other[1];
  return {shape};
}

std::vector<TypeId> MatmulInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {catalog::CommonType(inputs, {0, 1})};
}

}  // namespace mindspore::ops
