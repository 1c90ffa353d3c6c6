#include <algorithm>
#include <cstring>

#include "conformance/braced_ones.h"
#include "conformance/bump_all.h"
#include "conformance/bump_both.h"
#include "conformance/failing.h"
#include "conformance/halves.h"
#include "conformance/joined.h"
#include "conformance/maybe_count.h"
#include "conformance/optionals.h"
#include "conformance/positives.h"
#include "conformance/reverse_into.h"
#include "conformance/same.h"
#include "conformance/scalars.h"
#include "conformance/sequences.h"

namespace conformance {
namespace {

using namespace opgen;
using std::optional;
using Counts = std::vector<int64_t>;

constexpr double kNone = -7;

TensorSpec Numbers(size_t count) { return {DType::kFloat64, {count}}; }
void Give(const std::vector<double> &numbers, const Output &out) {
  std::copy(numbers.begin(), numbers.end(), out.data<double>());
}

void Add(float term, const Output &out) {
  for (int64_t i = 0; i < out.size(); ++i) out.data<float>()[i] += term;
}

template <typename Tensor>
std::vector<Tensor> All(std::vector<Tensor> tensors, const optional<std::vector<Tensor>> &more) {
  Require(!more || !more->empty(), "an empty sequence of tensors is None");
  if (more) tensors.insert(tensors.end(), more->begin(), more->end());
  return tensors;
}

}  // namespace

TensorSpec SameInfer(const TensorSpec &x) { return x; }
void SameKernel(const Input &x, const Output &out) {
  if (x.size() > 0) std::memcpy(out.untyped_data(), x.untyped_data(), x.size() * internal::ElementSize(x.dtype));
}

TensorSpec BracedOnesInfer(const TensorSpec &x) { return x; }
void BracedOnesKernel(const Input &x, const Output &out) {
  Dispatch<Float16, BFloat16, float>(x.dtype, [&](auto zero) {
    using T = decltype(zero);
    std::fill_n(out.data<T>(), out.size(), T{1});
  });
}

TensorSpec ScalarsInfer(const TensorSpec &, int64_t, float, bool, Scalar, const std::string &, DType) {
  return Numbers(7);
}
void ScalarsKernel(const Input &, int64_t count, float ratio, bool flag, Scalar number, const std::string &text,
                   DType dtype, const Output &out) {
  Give({double(count), ratio, double(flag), double(number.value.index()), number.As<double>(), double(text.size()),
        double(internal::ElementSize(dtype))},
       out);
}

TensorSpec SequencesInfer(const TensorSpec &, const Counts &counts, const std::vector<float> &ratios,
                          const std::vector<bool> &flags) {
  return Numbers(counts.size() + ratios.size() + flags.size());
}
void SequencesKernel(const Input &, const Counts &counts, const std::vector<float> &ratios,
                     const std::vector<bool> &flags, const Output &out) {
  std::vector<double> all(counts.begin(), counts.end());
  all.insert(all.end(), ratios.begin(), ratios.end());
  all.insert(all.end(), flags.begin(), flags.end());
  Give(all, out);
}

TensorSpec OptionalsInfer(const TensorSpec &, const optional<TensorSpec> &, const optional<Scalar> &,
                          const optional<DType> &, const optional<Counts> &) {
  return Numbers(4);
}
void OptionalsKernel(const Input &, const optional<Input> &y, const optional<Scalar> &number,
                     const optional<DType> &dtype, const optional<Counts> &counts, const Output &out) {
  Give({y ? y->size() : kNone, number ? number->As<double>() : kNone, dtype ? internal::ElementSize(*dtype) : kNone,
        counts ? counts->size() : kNone},
       out);
}

TensorSpec MaybeCountInfer(const TensorSpec &, const optional<int64_t> &) { return Numbers(1); }
void MaybeCountKernel(const Input &, const optional<int64_t> &count, const Output &out) {
  Give({count ? *count : kNone}, out);
}

TensorSpec JoinedInfer(const std::vector<TensorSpec> &tensors, const optional<std::vector<TensorSpec>> &more) {
  Extent size = 0;
  for (const TensorSpec &tensor : All(tensors, more)) size += tensor.size();
  return {DType::kFloat32, {size}};
}
void JoinedKernel(const std::vector<Input> &tensors, const optional<std::vector<Input>> &more, const Output &out) {
  float *next = out.data<float>();
  for (const Input &tensor : All(tensors, more)) next = std::copy_n(tensor.data<float>(), tensor.size(), next);
}

std::vector<TensorSpec> HalvesInfer(const TensorSpec &x) {
  return {{x.dtype, {x.size() / 2}}, {x.dtype, {x.size() - x.size() / 2}}};
}
void HalvesKernel(const Input &x, const std::vector<Output> &out) {
  std::copy_n(x.data<float>(), out[0].size(), out[0].data<float>());
  std::copy_n(x.data<float>() + out[0].size(), out[1].size(), out[1].data<float>());
}

std::tuple<TensorSpec, TensorSpec> PositivesInfer(const TensorSpec &x) {
  return {{x.dtype, {AtMost(x.size())}}, {DType::kInt64, {}}};
}
void PositivesKernel(const Input &x, const Output &values, const Output &count) {
  float *first = values.data<float>();
  const int64_t found =
      std::copy_if(x.data<float>(), x.data<float>() + x.size(), first, [](float a) { return a > 0; }) - first;
  *count.data<int64_t>() = found;
  values.Shrink({found});
}

void ReverseIntoInfer(const TensorSpec &target, const TensorSpec &source) {
  Require(target.size() == source.size(), "the sizes must be equal");
}
void ReverseIntoKernel(const Output &target, const Input &source) {
  for (int64_t i = 0; i < target.size(); ++i) target.data<float>()[i] = source.data<float>()[target.size() - 1 - i];
}

void BumpBothInfer(const TensorSpec &, const TensorSpec &) {}
void BumpBothKernel(const Output &first, const Output &second) { Add(1, first), Add(10, second); }

TensorSpec BumpAllInfer(const std::vector<TensorSpec> &) { return Numbers(1); }
void BumpAllKernel(const std::vector<Output> &tensors, const Output &count) {
  for (const Output &tensor : tensors) Add(1, tensor);
  Give({double(tensors.size())}, count);
}

TensorSpec FailingInfer(const TensorSpec &x, const std::string &how) {
  Require(how != "infer-refuses", "infer refused");
  if (how == "infer-throws-42") throw 42;
  if (how == "infer-divides") return {x.dtype, {x.size() / (x.size() - 1)}};
  return how == "infer-negative" ? TensorSpec{x.dtype, {-3}} : x;
}
void FailingKernel(const Input &x, const std::string &how, const Output &out) {
  Require(how != "kernel-refuses", "the kernel refused");
  if (how == "kernel-dtype") x.data<int8_t>();
  if (how == "kernel-throws-text") throw "plain text";
  if (how == "kernel-shrinks") out.Shrink({0});
  ParallelFor(64, 1, [](int64_t, int64_t) { throw 42; });
}

}  // namespace conformance
