#include "catalog/layer_norm.h"

#include <cmath>

#include "ops/support/elements.h"

namespace catalog {

TensorSpec LayerNormInfer(const TensorSpec &input, const std::optional<TensorSpec> &weight,
                          const std::optional<TensorSpec> &bias, float) {
  const Extent length = LengthOf(input.shape, -1);
  CheckOptionalVector(weight, "weight", input.dtype, length);
  CheckOptionalVector(bias, "bias", input.dtype, length);
  RequireFloat(input.dtype);
  return input;
}

// CANN's kernel is told the extents that it normalises over. See aclnn_config.yaml.
std::vector<int64_t> LastAxis(const std::vector<int64_t> &input) { return {input.back()}; }

void LayerNormKernel(const Input &input, const std::optional<Input> &weight,
                     const std::optional<Input> &bias, float eps, const Output &output) {
  const int64_t length = input.shape.back();
  const auto scales = weight ? Read<double>(*weight) : std::vector<double>(length, 1);
  const auto shifts = bias ? Read<double>(*bias) : std::vector<double>(length, 0);
  std::vector<double> values = Read<double>(input);
  for (size_t start = 0; start < values.size(); start += length) {
    double *row = &values[start];
    double sum = 0;
    for (int64_t k = 0; k < length; ++k) {
      sum += row[k];
    }
    const double mean = sum / length;
    double squares = 0;
    for (int64_t k = 0; k < length; ++k) {
      squares += (row[k] - mean) * (row[k] - mean);
    }
    const double deviation = std::sqrt(squares / length + eps);
    for (int64_t k = 0; k < length; ++k) {
      row[k] = (row[k] - mean) / deviation * scales[k] + shifts[k];
    }
  }
  Write(values, output);
}

}  // namespace catalog
