#include <algorithm>

#include "ascend_ops/accumulate.h"
#include "ascend_ops/backwards.h"
#include "ascend_ops/blend.h"
#include "ascend_ops/device_only.h"
#include "ascend_ops/echo.h"
#include "ascend_ops/larger.h"
#include "ascend_ops/positives.h"
#include "ascend_ops/scale_add.h"
#include "ascend_ops/summed.h"
#include "ascend_ops/weighted.h"

namespace ascend_ops {

using namespace opgen;
using Ints = std::vector<int64_t>;

template <typename Function>
static void Fill(const Output &out, Function element) {
  for (int64_t i = 0; i < out.size(); ++i) out.data<float>()[i] = element(i);
}

TensorSpec ScaleAddInfer(const TensorSpec &x, const std::optional<TensorSpec> &y, float) {
  Require(!y || y->shape == x.shape, "the shapes differ");
  return x;
}

void ScaleAddKernel(const Input &x, const std::optional<Input> &y, float factor, const Output &out) {
  Fill(out, [&](int64_t i) { return factor * x.data<float>()[i] + (y ? y->data<float>()[i] : 0); });
}

constexpr int64_t kEchoed = 32;

TensorSpec EchoInfer(const TensorSpec &, float, float, float, float, const Ints &, const Ints &, float, float, float,
                     float, const std::vector<float> &, const std::vector<bool> &, int64_t, float, bool, float,
                     const std::string &, const std::optional<Scalar> &, const std::optional<int64_t> &,
                     const std::optional<DType> &) {
  return {DType::kFloat32, {kEchoed}};
}

void EchoKernel(const Input &, float a, float b, float c, float d, const Ints &first, const Ints &second, float e,
                float f, float g, float h, const std::vector<float> &floats, const std::vector<bool> &flags,
                int64_t count, float i, bool flag, float j, const std::string &text,
                const std::optional<Scalar> &number, const std::optional<int64_t> &axis,
                const std::optional<DType> &dtype, const Output &out) {
  std::vector<float> all = {a, b, c, d, e, f, g, h, i, j, float(count), float(flag), float(text.back())};
  all.push_back(number ? number->As<float>() + 100 * number->value.index() : -1);
  all.push_back(axis.value_or(-1));
  all.push_back(dtype ? static_cast<int>(*dtype) : -1);
  const auto append = [&all](const auto &items) {
    all.push_back(items.size());
    all.insert(all.end(), items.begin(), items.end());
  };
  append(first), append(second), append(floats), append(flags);
  all.resize(kEchoed);
  Fill(out, [&](int64_t index) { return all[index]; });
}

TensorSpec AccumulateIntoInfer(const TensorSpec &total, const TensorSpec &) { return total; }

void AccumulateIntoKernel(const Output &total, const Input &x, const Output &before) {
  Fill(before, [&](int64_t i) { return total.data<float>()[i]; });
  Fill(total, [&](int64_t i) { return total.data<float>()[i] + x.data<float>()[i]; });
}

template <typename Tensor>
static std::vector<Tensor> Reversed(std::vector<Tensor> tensors, const std::optional<std::vector<Tensor>> &more) {
  if (more) tensors.insert(tensors.end(), more->begin(), more->end());
  return {tensors.rbegin(), tensors.rend()};
}

std::vector<TensorSpec> BackwardsInfer(const std::vector<TensorSpec> &tensors, const std::vector<float> &,
                                       const std::optional<Ints> &,
                                       const std::optional<std::vector<TensorSpec>> &more) {
  return Reversed(tensors, more);
}

void BackwardsKernel(const std::vector<Input> &tensors, const std::vector<float> &factors,
                     const std::optional<Ints> &terms, const std::optional<std::vector<Input>> &more,
                     const std::vector<Output> &out) {
  const std::vector<Input> all = Reversed(tensors, more);
  for (size_t k = 0; k < out.size(); ++k) {
    Fill(out[k], [&](int64_t i) { return factors[0] * all[k].data<float>()[i] + (terms ? terms->back() : 0); });
  }
}

TensorSpec SummedInfer(const std::vector<TensorSpec> &, const TensorSpec &bias) { return bias; }

void SummedKernel(const std::vector<Input> &terms, const Input &bias, const Output &out) {
  WeightedKernel(terms, bias, 1, out);
}

TensorSpec WeightedInfer(const std::vector<TensorSpec> &, const TensorSpec &bias, float) { return bias; }

void WeightedKernel(const std::vector<Input> &terms, const Input &bias, float weight, const Output &out) {
  Fill(out, [&](int64_t i) {
    float sum = 0;
    for (const Input &term : terms) sum += term.data<float>()[i];
    return weight * sum + bias.data<float>()[i];
  });
}

TensorSpec PositivesInfer(const TensorSpec &x) { return {x.dtype, {AtMost(x.size())}}; }

void PositivesKernel(const Input &x, const Output &out) {
  float *first = out.data<float>();
  out.Shrink({std::copy_if(x.data<float>(), x.data<float>() + x.size(), first, [](float a) { return a > 0; }) - first});
}

TensorSpec BlendInfer(const TensorSpec &x, const TensorSpec &, Scalar) { return x; }

void BlendKernel(const Input &x, const Input &y, Scalar weight, const Output &out) {
  Fill(out,
       [&](int64_t i) { return x.data<float>()[i] + weight.As<float>() * (y.data<float>()[i] - x.data<float>()[i]); });
}

TensorSpec LargerInfer(const TensorSpec &x, const TensorSpec &) { return x; }

void LargerKernel(const Input &x, const Input &y, const Output &out) {
  Fill(out, [&](int64_t i) { return std::max(x.data<float>()[i], y.data<float>()[i]); });
}

TensorSpec DeviceOnlyInfer(const TensorSpec &x) { return x; }

}  // namespace ascend_ops
