#include "infer/ops_func_impl/sum_ext.h"

#include "opgen/host_kernel.h"
#include "ops/support/shapes.h"
#include "ops/support/types.h"

namespace mindspore::ops {
namespace {

std::vector<bool> SummedAxes(const std::vector<int64_t> &dims, const ShapeVector &shape) {
  return dims.empty() ? std::vector<bool>(shape.size(), true) : catalog::AxisMask(dims, shape);
}

// The sum to which the input's element `index` belongs.
int64_t OutputIndex(int64_t index, const ShapeVector &shape, const std::vector<bool> &summed) {
  int64_t result = 0;
  int64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    if (!summed[axis]) {
      result += index % shape[axis] * stride;
      stride *= shape[axis];
    }
    index /= shape[axis];
  }
  return result;
}

void SumExtKernel(const ValuePtrList &args) {
  const opgen::Elements input(args[0]);
  opgen::Elements output(args.back());
  const auto dims =
      args[1]->isa<None>() ? std::vector<int64_t>() : GetValue<std::vector<int64_t>>(args[1]);
  const std::vector<bool> summed = SummedAxes(dims, input.shape());
  std::vector<opgen::Number> sums(output.size(), 0);
  for (int64_t i = 0; i < input.size(); ++i) {
    opgen::Number &sum = sums[OutputIndex(i, input.shape(), summed)];
    sum = sum + input[i];
  }
  for (int64_t i = 0; i < output.size(); ++i) {
    output.Set(i, sums[i]);
  }
}

const opgen::KernelRegistration kRegistration("SumExt", "aclnnReduceSum", SumExtKernel,
                                              catalog::WideTypes());

}  // namespace

ShapeArray SumExtInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  const ShapeVector shape = inputs[0]->GetShape();
  const auto dims = inputs[1]->IsNone() ? std::vector<int64_t>()
                                        : inputs[1]->GetArrayValue<int64_t>()->ToVector();
  return {
      catalog::ReducedShape(shape, SummedAxes(dims, shape), *inputs[2]->GetScalarValue<bool>())};
}

std::vector<TypeId> SumExtInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  if (!inputs[3]->IsNone()) {
    return {static_cast<TypeId>(*inputs[3]->GetScalarValue<int64_t>())};
  }
  const TypeId type = inputs[0]->GetType();
  return {catalog::IsFloat(type) ? type : kNumberTypeInt64};
}

}  // namespace mindspore::ops
