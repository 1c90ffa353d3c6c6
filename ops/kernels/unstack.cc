#include "infer/ops_func_impl/unstack.h"

#include "opgen/host_kernel.h"
#include "ops/support/lanes.h"
#include "ops/support/shapes.h"
#include "ops/support/types.h"

namespace mindspore::ops {
namespace {

void UnstackKernel(const ValuePtrList &args) {
  const opgen::Elements input(args[0]);
  const catalog::Lanes lanes(input.shape(), GetValue<int64_t>(args[1]));
  const auto outputs = GetValue<std::vector<tensor::BaseTensorPtr>>(args.back());
  for (int64_t k = 0; k < lanes.length(); ++k) {
    opgen::Elements output(outputs[k]);
    for (int64_t lane = 0; lane < lanes.count(); ++lane) {
      output.Set(lane, input[lanes.Index(lane, k)]);
    }
  }
}

const opgen::KernelRegistration kRegistration("Unstack", "aclnnUnstack", UnstackKernel,
                                              catalog::WideTypes());

}  // namespace

ShapeArray UnstackInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  ShapeVector shape = inputs[0]->GetShape();
  const size_t axis = catalog::AxisIndex(*inputs[1]->GetScalarValue<int64_t>(), shape);
  const int64_t count = shape[axis];
  shape.erase(shape.begin() + axis);
  return ShapeArray(count, shape);
}

std::vector<TypeId> UnstackInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  const ShapeVector shape = inputs[0]->GetShape();
  const size_t axis = catalog::AxisIndex(*inputs[1]->GetScalarValue<int64_t>(), shape);
  return std::vector<TypeId>(shape[axis], inputs[0]->GetType());
}

}  // namespace mindspore::ops
