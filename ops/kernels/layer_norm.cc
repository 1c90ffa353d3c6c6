#include "infer/ops_func_impl/layer_norm.h"

#include <cmath>

#include "opgen/host_kernel.h"
#include "ops/support/shapes.h"
#include "ops/support/types.h"

namespace mindspore::ops {
namespace {

// The elements of an optional vector; all `fallback` if it is absent.
std::vector<double> ReadOr(const ValuePtr &vector, int64_t length, double fallback) {
  std::vector<double> values(length, fallback);
  if (!vector->isa<None>()) {
    const opgen::Elements elements(vector);
    for (int64_t i = 0; i < length; ++i) {
      values[i] = elements[i].ToDouble();
    }
  }
  return values;
}

void LayerNormKernel(const ValuePtrList &args) {
  const opgen::Elements input(args[0]);
  opgen::Elements output(args.back());
  const int64_t length = input.shape().back();
  const std::vector<double> weight = ReadOr(args[1], length, 1);
  const std::vector<double> bias = ReadOr(args[2], length, 0);
  const double eps = GetValue<float>(args[3]);
  for (int64_t row = 0; row < input.size(); row += length) {
    const auto at = [&](int64_t k) { return input[row + k].ToDouble(); };
    double sum = 0;
    for (int64_t k = 0; k < length; ++k) {
      sum += at(k);
    }
    const double mean = sum / length;
    double squares = 0;
    for (int64_t k = 0; k < length; ++k) {
      squares += (at(k) - mean) * (at(k) - mean);
    }
    const double deviation = std::sqrt(squares / length + eps);
    for (int64_t k = 0; k < length; ++k) {
      output.Set(row + k, (at(k) - mean) / deviation * weight[k] + bias[k]);
    }
  }
}

const opgen::KernelRegistration kRegistration("LayerNorm", "aclnnLayerNorm", LayerNormKernel,
                                              catalog::WideTypes());

}  // namespace

ShapeArray LayerNormInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  const ShapeVector shape = inputs[0]->GetShape();
  const int64_t length = shape[catalog::AxisIndex(-1, shape)];
  catalog::CheckOptionalVector(inputs[1], "weight", length);
  catalog::CheckOptionalVector(inputs[2], "bias", length);
  return {shape};
}

std::vector<TypeId> LayerNormInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {catalog::RequireFloat(catalog::CommonType(inputs, {0, 1, 2}))};
}

}  // namespace mindspore::ops
