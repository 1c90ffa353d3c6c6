#include "infer/ops_func_impl/reshape.h"

#include "ops/support/shapes.h"
#include "view/reshape_strides_calc.h"

namespace mindspore::ops {
namespace {

// `wanted`, with its -1 (if any) replaced so that it has as many elements as `from`.
ShapeVector Resolve(const ShapeVector &from, const ShapeVector &wanted) {
  const int64_t count = catalog::ElementCount(from);
  ShapeVector shape = wanted;
  for (int64_t &length : shape) {
    if (length == -1) {
      length = 1;
      const int64_t others = catalog::ElementCount(shape);  // Refuses a second -1.
      length = others == 0 ? 0 : count / others;
    }
  }
  if (catalog::ElementCount(shape) != count) {
    MS_LOG(EXCEPTION) << "cannot reshape " << from << " to " << wanted;
  }
  return shape;
}

}  // namespace

ShapeArray ReshapeInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {Resolve(inputs[0]->GetShape(), inputs[1]->GetArrayValue<int64_t>()->ToVector())};
}

std::vector<TypeId> ReshapeInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {inputs[0]->GetType()};
}

TensorStorageInfoPtrList ReshapeCalc(const PrimitivePtr &, const ValuePtrList &inputs) {
  const auto base = GetOldTensorInfo(GetValue<tensor::BaseTensorPtr>(inputs[0]));
  if (!IsContiguous(base->old_shape, base->old_strides)) {
    MS_LOG(EXCEPTION) << "cannot reshape a tensor that is not contiguous; call Contiguous first";
  }
  const ShapeVector shape = Resolve(base->old_shape, GetValue<ShapeVector>(inputs[1]));
  return {catalog::ViewOf(*base, shape, GetOriStrides(shape))};
}

}  // namespace mindspore::ops
