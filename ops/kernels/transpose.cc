#include "infer/ops_func_impl/transpose.h"

#include "ops/support/shapes.h"
#include "view/transpose_strides_calc.h"

namespace mindspore::ops {
namespace {

// Reorders a shape, or its strides.
std::vector<int64_t> Permute(const std::vector<int64_t> &values, const std::vector<int64_t> &dims) {
  if (catalog::AxisMask(dims, values) != std::vector<bool>(values.size(), true)) {
    MS_LOG(EXCEPTION) << dims << " does not name every axis of " << values;
  }
  std::vector<int64_t> result;
  for (const int64_t dim : dims) {
    result.push_back(values[catalog::AxisIndex(dim, values)]);
  }
  return result;
}

}  // namespace

ShapeArray TransposeInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {Permute(inputs[0]->GetShape(), inputs[1]->GetArrayValue<int64_t>()->ToVector())};
}

std::vector<TypeId> TransposeInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {inputs[0]->GetType()};
}

TensorStorageInfoPtrList TransposeCalc(const PrimitivePtr &, const ValuePtrList &inputs) {
  const auto base = GetOldTensorInfo(GetValue<tensor::BaseTensorPtr>(inputs[0]));
  const auto dims = GetValue<std::vector<int64_t>>(inputs[1]);
  const ShapeVector shape = Permute(base->old_shape, dims);
  return {catalog::ViewOf(*base, shape, Permute(base->old_strides, dims))};
}

}  // namespace mindspore::ops
