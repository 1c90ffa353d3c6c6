#include "infer/ops_func_impl/softmax.h"

#include <cmath>

#include "opgen/host_kernel.h"
#include "ops/support/lanes.h"
#include "ops/support/shapes.h"
#include "ops/support/types.h"

namespace mindspore::ops {
namespace {

void SoftmaxKernel(const ValuePtrList &args) {
  const opgen::Elements input(args[0]);
  opgen::Elements output(args.back());
  const catalog::Lanes lanes(input.shape(), GetValue<int64_t>(args[1]));
  for (int64_t lane = 0; lane < lanes.count(); ++lane) {
    const auto at = [&](int64_t k) { return input[lanes.Index(lane, k)].ToDouble(); };
    // Subtracting the greatest element keeps exp from overflowing, and cancels out.
    const int64_t greatest = catalog::PositionOfMax(input, lanes, lane);
    double total = 0;
    for (int64_t k = 0; k < lanes.length(); ++k) {
      total += std::exp(at(k) - at(greatest));
    }
    for (int64_t k = 0; k < lanes.length(); ++k) {
      output.Set(lanes.Index(lane, k), std::exp(at(k) - at(greatest)) / total);
    }
  }
}

const opgen::KernelRegistration kRegistration("Softmax", "aclnnSoftmax", SoftmaxKernel,
                                              catalog::WideTypes());

}  // namespace

ShapeArray SoftmaxInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  const ShapeVector shape = inputs[0]->GetShape();
  catalog::AxisIndex(*inputs[1]->GetScalarValue<int64_t>(), shape);  // Refuses a missing axis.
  return {shape};
}

std::vector<TypeId> SoftmaxInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {catalog::RequireFloat(inputs[0]->GetType())};
}

}  // namespace mindspore::ops
