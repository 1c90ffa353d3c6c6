#include "infer/ops_func_impl/max_dim.h"

#include "opgen/host_kernel.h"
#include "ops/support/lanes.h"
#include "ops/support/shapes.h"
#include "ops/support/types.h"

namespace mindspore::ops {
namespace {

void MaxDimKernel(const ValuePtrList &args) {
  const opgen::Elements input(args[0]);
  const catalog::Lanes lanes(input.shape(), GetValue<int64_t>(args[1]));
  opgen::Elements values(args[3]);
  opgen::Elements indices(args[4]);
  for (int64_t lane = 0; lane < lanes.count(); ++lane) {
    const int64_t position = catalog::PositionOfMax(input, lanes, lane);
    values.Set(lane, input[lanes.Index(lane, position)]);
    indices.Set(lane, position);
  }
}

const opgen::KernelRegistration kRegistration("MaxDim", "aclnnMaxDim", MaxDimKernel,
                                              catalog::WideTypes());

}  // namespace

ShapeArray MaxDimInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  const ShapeVector shape = inputs[0]->GetShape();
  const int64_t dim = *inputs[1]->GetScalarValue<int64_t>();
  if (shape[catalog::AxisIndex(dim, shape)] == 0) {
    MS_LOG(EXCEPTION) << "axis " << dim << " of " << shape << " is empty";
  }
  const ShapeVector reduced = catalog::ReducedShape(shape, catalog::AxisMask({dim}, shape),
                                                    *inputs[2]->GetScalarValue<bool>());
  return {reduced, reduced};
}

std::vector<TypeId> MaxDimInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {inputs[0]->GetType(), kNumberTypeInt64};
}

}  // namespace mindspore::ops
