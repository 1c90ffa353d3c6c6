#include "infer/ops_func_impl/chain_grad.h"

namespace mindspore::ops {

constexpr size_t kGrad = 2;

ShapeArray ChainGradInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {inputs[kGrad]->GetShape()};
}

std::vector<TypeId> ChainGradInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {inputs[kGrad]->GetType()};
}

}  // namespace mindspore::ops
