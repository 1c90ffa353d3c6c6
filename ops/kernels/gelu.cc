#include "infer/ops_func_impl/gelu.h"

#include <cmath>

#include "opgen/host_kernel.h"
#include "ops/support/types.h"

namespace mindspore::ops {
namespace {

double ExactGelu(double x) { return x / 2 * std::erfc(-x / std::sqrt(2.0)); }

double TanhGelu(double x) {
  constexpr double kSqrtTwoOverPi = 0.7978845608028654;
  constexpr double kCubicWeight = 0.044715;
  return x / 2 * (1 + std::tanh(kSqrtTwoOverPi * (x + kCubicWeight * x * x * x)));
}

void GeluKernel(const ValuePtrList &args) {
  const opgen::Elements input(args[0]);
  opgen::Elements output(args.back());
  const auto gelu = GetValue<std::string>(args[1]) == "tanh" ? TanhGelu : ExactGelu;
  for (int64_t i = 0; i < output.size(); ++i) {
    output.Set(i, gelu(input[i].ToDouble()));
  }
}

const opgen::KernelRegistration kRegistration("Gelu", "aclnnGelu", GeluKernel,
                                              catalog::WideTypes());

}  // namespace

ShapeArray GeluInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  const std::string approximate = *inputs[1]->GetScalarValue<std::string>();
  if (approximate != "none" && approximate != "tanh") {
    MS_LOG(EXCEPTION) << "approximate must be 'none' or 'tanh', got '" << approximate << "'";
  }
  return {inputs[0]->GetShape()};
}

std::vector<TypeId> GeluInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {catalog::RequireFloat(inputs[0]->GetType())};
}

}  // namespace mindspore::ops
