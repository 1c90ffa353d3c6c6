#include "infer/ops_func_impl/split.h"

#include "ops/support/shapes.h"
#include "view/split_strides_calc.h"

namespace mindspore::ops {
namespace {

ShapeArray Pieces(ShapeVector shape, int64_t split_size, size_t axis) {
  if (split_size <= 0) {
    MS_LOG(EXCEPTION) << "split_size must be positive, got " << split_size;
  }
  ShapeArray pieces;
  int64_t remaining = shape[axis];
  do {
    shape[axis] = remaining < split_size ? remaining : split_size;
    remaining -= shape[axis];
    pieces.push_back(shape);
  } while (remaining > 0);
  return pieces;
}

}  // namespace

ShapeArray SplitInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  const ShapeVector shape = inputs[0]->GetShape();
  const size_t axis = catalog::AxisIndex(*inputs[2]->GetScalarValue<int64_t>(), shape);
  return Pieces(shape, *inputs[1]->GetScalarValue<int64_t>(), axis);
}

std::vector<TypeId> SplitInferType(const PrimitivePtr &primitive, const InferInfoPtrList &inputs) {
  return std::vector<TypeId>(SplitInferShape(primitive, inputs).size(), inputs[0]->GetType());
}

TensorStorageInfoPtrList SplitCalc(const PrimitivePtr &, const ValuePtrList &inputs) {
  const auto base = GetOldTensorInfo(GetValue<tensor::BaseTensorPtr>(inputs[0]));
  const size_t axis = catalog::AxisIndex(GetValue<int64_t>(inputs[2]), base->old_shape);
  TensorStorageInfoPtrList views;
  int64_t skip = 0;
  for (const ShapeVector &piece : Pieces(base->old_shape, GetValue<int64_t>(inputs[1]), axis)) {
    views.push_back(catalog::ViewOf(*base, piece, base->old_strides, skip));
    skip += piece[axis] * base->old_strides[axis];
  }
  return views;
}

}  // namespace mindspore::ops
