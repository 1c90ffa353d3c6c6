#include <algorithm>

#include "advanced_ops/count_calls.h"
#include "advanced_ops/cube.h"
#include "advanced_ops/describe.h"
#include "advanced_ops/every_other.h"
#include "advanced_ops/fourth_power.h"
#include "advanced_ops/lengths.h"
#include "advanced_ops/square.h"

using opgen::Input, opgen::Output, opgen::TensorSpec;

namespace advanced_ops {

TensorSpec MySquareInfer(const TensorSpec &x) { return x; }

void MySquareKernel(const Input &x, const Output &out) {
  std::transform(x.data<float>(), x.data<float>() + x.size(), out.data<float>(), [](float v) { return v * v; });
}

TensorSpec MyCubeInfer(const TensorSpec &x) { return x; }

TensorSpec FourthPowerInfer(const TensorSpec &x) { return x; }

TensorSpec EveryOtherInfer(const TensorSpec &x, int64_t start) { return {x.dtype, {(x.size() - start + 1) / 2}}; }

TensorSpec DescribeInfer(const TensorSpec &, const std::vector<float> &floats, const std::vector<bool> &flags,
                         const std::optional<int64_t> &, const std::vector<int64_t> &pair) {
  return {opgen::DType::kFloat32, {static_cast<int64_t>(floats.size() + flags.size() + pair.size() + 1)}};
}

void DescribeKernel(const Input &, const std::vector<float> &floats, const std::vector<bool> &flags,
                    const std::optional<int64_t> &number, const std::vector<int64_t> &pair, const Output &out) {
  float *next = std::copy(floats.begin(), floats.end(), out.data<float>());
  next = std::copy(flags.begin(), flags.end(), next);
  *next++ = number.value_or(-1);
  std::copy(pair.begin(), pair.end(), next);
}

using Ints = std::vector<int64_t>;

TensorSpec LengthsInfer(const Ints &, const std::optional<std::vector<TensorSpec>> &, const std::optional<Ints> &,
                        int64_t) {
  return {opgen::DType::kInt64, {4}};
}

void LengthsKernel(const Ints &first, const std::optional<std::vector<Input>> &tensors,
                   const std::optional<Ints> &second, int64_t last, const Output &out) {
  const auto length = [](const auto &items) { return items ? static_cast<int64_t>(items->size()) : -1; };
  const Ints values = {static_cast<int64_t>(first.size()), length(tensors), length(second), last};
  std::copy(values.begin(), values.end(), out.data<int64_t>());
}

TensorSpec CountCallsInfer(const TensorSpec &x, const std::optional<TensorSpec> &) { return x; }

void CountCallsKernel(const Input &x, const std::optional<Output> &counter, const Output &out) {
  std::copy_n(x.data<float>(), x.size(), out.data<float>());
  if (counter) ++*counter->data<int64_t>();
}

}  // namespace advanced_ops
