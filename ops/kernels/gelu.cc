#include "catalog/gelu.h"

#include <cmath>

#include "ops/support/elements.h"

namespace catalog {
namespace {

double ExactGelu(double x) { return x / 2 * std::erfc(-x / std::sqrt(2.0)); }

double TanhGelu(double x) {
  constexpr double kSqrtTwoOverPi = 0.7978845608028654;
  constexpr double kCubicWeight = 0.044715;
  return x / 2 * (1 + std::tanh(kSqrtTwoOverPi * (x + kCubicWeight * x * x * x)));
}

}  // namespace

TensorSpec GeluInfer(const TensorSpec &input, const std::string &approximate) {
  if (approximate != "none" && approximate != "tanh") {
    Refuse({"approximate must be 'none' or 'tanh', got '", approximate.c_str(), "'"});
  }
  RequireFloat(input.dtype);
  return input;
}

int64_t GeluMode(const std::string &approximate) { return approximate == "tanh" ? 1 : 0; }

void GeluKernel(const Input &input, const std::string &approximate, const Output &output) {
  const auto gelu = approximate == "tanh" ? TanhGelu : ExactGelu;
  std::vector<double> values = Read<double>(input);
  for (double &value : values) {
    value = gelu(value);
  }
  Write(values, output);
}

}  // namespace catalog
