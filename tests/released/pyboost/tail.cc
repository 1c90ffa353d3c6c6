#include "infer/ops_func_impl/tail.h"

#include "view/tail_strides_calc.h"

namespace mindspore::ops {

ShapeArray TailInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {{inputs[0]->GetShape().at(0) - 1}};
}

std::vector<TypeId> TailInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {inputs[0]->GetType()};
}

TensorStorageInfoPtrList TailCalc(const PrimitivePtr &, const ValuePtrList &inputs) {
  const auto base = GetOldTensorInfo(GetValue<tensor::BaseTensorPtr>(inputs[0]));
  return {std::make_shared<TensorStorageInfo>(ShapeVector{base->old_shape.at(0) - 1}, base->old_strides,
                                              base->old_offset + 1, base->ori_shape, base->ori_strides, true)};
}

}  // namespace mindspore::ops
