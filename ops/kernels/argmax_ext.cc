#include "infer/ops_func_impl/argmax_ext.h"

#include "opgen/host_kernel.h"
#include "ops/support/lanes.h"
#include "ops/support/shapes.h"
#include "ops/support/types.h"

namespace mindspore::ops {
namespace {

void ArgmaxExtKernel(const ValuePtrList &args) {
  const opgen::Elements input(args[0]);
  opgen::Elements output(args.back());
  const auto lanes = args[1]->isa<None>()
                         ? catalog::Lanes({input.size()}, 0)
                         : catalog::Lanes(input.shape(), GetValue<int64_t>(args[1]));
  for (int64_t lane = 0; lane < lanes.count(); ++lane) {
    output.Set(lane, catalog::PositionOfMax(input, lanes, lane));
  }
}

const opgen::KernelRegistration kRegistration("ArgmaxExt", "aclnnArgMax", ArgmaxExtKernel,
                                              catalog::WideTypes());

}  // namespace

ShapeArray ArgmaxExtInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  const ShapeVector shape = inputs[0]->GetShape();
  const std::vector<bool> searched =
      inputs[1]->IsNone() ? std::vector<bool>(shape.size(), true)
                          : catalog::AxisMask({*inputs[1]->GetScalarValue<int64_t>()}, shape);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (searched[axis] && shape[axis] == 0) {
      MS_LOG(EXCEPTION) << "axis " << axis << " of " << shape << " is empty";
    }
  }
  return {catalog::ReducedShape(shape, searched, *inputs[2]->GetScalarValue<bool>())};
}

std::vector<TypeId> ArgmaxExtInferType(const PrimitivePtr &, const InferInfoPtrList &) {
  return {kNumberTypeInt64};
}

}  // namespace mindspore::ops
