#include "llm_ops/likely_tokens.h"

#include "common.h"

namespace llm_ops {

TensorSpec LikelyTokensInfer(const TensorSpec &probabilities, float) {
  Require(probabilities.shape.size() == 1, "'probabilities' must have one axis");
  return {opgen::DType::kInt64, {opgen::AtMost(probabilities.size())}};
}

void LikelyTokensKernel(const Input &probabilities, float threshold, const Output &tokens) {
  int64_t count = 0;
  ForFloats(probabilities.dtype, [&](auto zero) {
    const auto *values = probabilities.data<decltype(zero)>();
    for (int64_t token = 0; token < probabilities.size(); ++token) {
      if (values[token] >= threshold) tokens.data<int64_t>()[count++] = token;
    }
  });
  tokens.Shrink({count});
}

}  // namespace llm_ops
