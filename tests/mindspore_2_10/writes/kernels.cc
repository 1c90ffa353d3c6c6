#include <algorithm>
#include <cmath>

#include "write_ops/add_to.h"
#include "write_ops/bump_each.h"
#include "write_ops/exchange.h"
#include "write_ops/grow.h"
#include "write_ops/halve_quietly.h"
#include "write_ops/store.h"

using opgen::Input, opgen::Output, opgen::TensorSpec;

namespace write_ops {

void AddToInfer(const TensorSpec &, const TensorSpec &) {}
void AddToKernel(const Output &x, const Input &y) {
  for (int64_t i = 0; i < x.size(); ++i) x.data<float>()[i] += y.data<float>()[i];
}

TensorSpec StoreInfer(const TensorSpec &, const TensorSpec &key) { return key; }
void StoreKernel(const Output &cache, const Input &key, const Output &out) {
  AddToKernel(cache, key);
  for (int64_t i = 0; i < key.size(); ++i) out.data<float>()[i] = 2 * key.data<float>()[i];
}

void ExchangeInfer(const TensorSpec &, const TensorSpec &) {}
void ExchangeKernel(const Output &a, const Output &b) {
  std::swap_ranges(a.data<float>(), a.data<float>() + a.size(), b.data<float>());
}

TensorSpec BumpEachInfer(const std::vector<TensorSpec> &) { return {opgen::DType::kInt64, {1}}; }
void BumpEachKernel(const std::vector<Output> &xs, const Output &count) {
  for (const Output &x : xs) std::for_each_n(x.data<float>(), x.size(), [](float &value) { ++value; });
  *count.data<int64_t>() = xs.size();
}

void HalveQuietlyInfer(const TensorSpec &) {}
void HalveQuietlyKernel(const Output &x) {
  std::for_each_n(x.data<float>(), x.size(), [](float &value) { value /= 2; });
}

TensorSpec GrowInfer(const TensorSpec &x, float) { return x; }
void GrowKernel(const Input &x, float rate, const Output &out) {
  for (int64_t i = 0; i < x.size(); ++i) out.data<float>()[i] = std::exp(rate * x.data<float>()[i]);
}

}  // namespace write_ops
