#include "llm_ops/draw_token.h"

#include <random>

#include "common.h"

namespace llm_ops {

TensorSpec DrawTokenInfer(const TensorSpec &probabilities) {
  Require(probabilities.shape.size() == 1 && probabilities.size() > 0, "'probabilities' must be a vector, not empty");
  return {opgen::DType::kInt64, {}};
}

void DrawTokenKernel(const Input &probabilities, const Output &token) {
  thread_local std::mt19937_64 generator(std::random_device{}());
  ForFloats(probabilities.dtype, [&](auto zero) {
    const auto *values = probabilities.data<decltype(zero)>();
    const std::vector<double> weights(values, values + probabilities.size());
    *token.data<int64_t>() = std::discrete_distribution<int64_t>(weights.begin(), weights.end())(generator);
  });
}

}  // namespace llm_ops
