#include <algorithm>

#include "hazards/faulty.h"
#include "hazards/found.h"
#include "hazards/mix.h"
#include "hazards/tally.h"
#include "hazards/type.h"
#include "hazards/window.h"

namespace hazards {

using namespace opgen;

TensorSpec WindowInfer(const TensorSpec &x, const std::string &how) {
  const Extent length = x.shape[0];
  if (how == "pins") return {x.dtype, {static_cast<int>(length) + 1}};
  if (how == "rounds") return {x.dtype, {10 + (5 - length) / 2 + (5 - length) % 3}};
  if (how == "checks") Require(length > 1, "'x' has only " + std::to_string(length));
  return {x.dtype, {how == "branches" && length > 6 ? 3 : 2 * length}};
}
void WindowKernel(const Input &, const std::string &, const Output &out) {
  std::fill_n(out.data<float>(), out.size(), 0);
}

TensorSpec FoundInfer(const TensorSpec &x) { return {x.dtype, {AtMost(x.size())}}; }
void FoundKernel(const Input &x, const Output &out) {
  const float *xs = x.data<float>();
  out.Shrink({std::copy_if(xs, xs + x.size(), out.data<float>(), [](float a) { return a > 0; }) - out.data<float>()});
}

TensorSpec FaultyInfer(const TensorSpec &x, const std::string &) { return x; }
void FaultyKernel(const Input &x, const std::string &how, const Output &out) {
  std::copy_n(x.data<float>(), x.size() - (how == "unwritten"), out.data<float>());
  if (how == "overruns") out.data<float>()[out.size()] = 1;
  if (how == "first") out.data<float>()[0] = x.data<float>()[0];
}

TensorSpec TallyInfer(const TensorSpec &x, const TensorSpec &total) {
  Require(x.shape == total.shape, "the shapes must be equal");
  return x;
}
void TallyKernel(const Input &x, const Output &total, const Output &out) {
  for (int64_t i = 0; i < x.size(); ++i) total.data<float>()[i] += out.data<float>()[i] = x.data<float>()[i];
}

TensorSpec MixInfer(const TensorSpec &a, const TensorSpec &, float, const TensorSpec &) { return a; }
void MixKernel(const Input &a, const Input &b, float times, const Input &, const Output &out) {
  for (int64_t i = 0; i < a.size(); ++i) out.data<float>()[i] = a.data<float>()[i] + b.data<float>()[i] * times;
}

TensorSpec TypeInfer(const TensorSpec &, float, const std::vector<int64_t> &, Scalar, bool) {
  return {DType::kFloat32, {}};
}
void TypeKernel(const Input &, float small, const std::vector<int64_t> &pair, Scalar step, bool flag,
                const Output &out) {
  *out.data<float>() = small + pair.at(0) + pair.at(1) + step.As<float>() + flag;
}

}  // namespace hazards
