#include "infer/ops_func_impl/narrow.h"

#include "ops/support/shapes.h"
#include "view/narrow_strides_calc.h"

namespace mindspore::ops {
namespace {

struct Range {
  ShapeVector shape;
  size_t axis;
  int64_t first;
};

Range Narrow(ShapeVector shape, int64_t dim, int64_t start, int64_t length) {
  const size_t axis = catalog::AxisIndex(dim, shape);
  const int64_t first = start < 0 ? start + shape[axis] : start;
  if (first < 0 || length < 0 || length > shape[axis] - first) {
    MS_LOG(EXCEPTION) << "cannot take " << length << " indices from " << start << " along axis "
                      << axis << " of " << shape;
  }
  shape[axis] = length;
  return {shape, axis, first};
}

}  // namespace

ShapeArray NarrowInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  const auto integer = [&](size_t i) { return *inputs[i]->GetScalarValue<int64_t>(); };
  return {Narrow(inputs[0]->GetShape(), integer(1), integer(2), integer(3)).shape};
}

std::vector<TypeId> NarrowInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {inputs[0]->GetType()};
}

TensorStorageInfoPtrList NarrowCalc(const PrimitivePtr &, const ValuePtrList &inputs) {
  const auto base = GetOldTensorInfo(GetValue<tensor::BaseTensorPtr>(inputs[0]));
  const auto integer = [&](size_t i) { return GetValue<int64_t>(inputs[i]); };
  const Range range = Narrow(base->old_shape, integer(1), integer(2), integer(3));
  const int64_t skip = range.first * base->old_strides[range.axis];
  return {catalog::ViewOf(*base, range.shape, base->old_strides, skip)};
}

}  // namespace mindspore::ops
