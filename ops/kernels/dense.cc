#include "infer/ops_func_impl/dense.h"

#include "ops/support/shapes.h"
#include "ops/support/types.h"

namespace mindspore::ops {

ShapeArray DenseInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  ShapeVector shape = inputs[0]->GetShape();
  const ShapeVector weight = inputs[1]->GetShape();
  if (shape.empty() || weight.size() != 2 || shape.back() != weight[1]) {
    MS_LOG(EXCEPTION) << "expected shapes [..., k] and [n, k], got " << shape << " and " << weight;
  }
  catalog::CheckOptionalVector(inputs[2], "bias", weight[0]);
  shape.back() = weight[0];
  return {shape};
}

std::vector<TypeId> DenseInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {catalog::CommonType(inputs, {0, 1, 2})};
}

}  // namespace mindspore::ops
