#include "examples/executorch/ops/kernels.h"

#include <algorithm>

#include "examples/executorch/last_kernel.h"

namespace demo::native {
namespace {

using executorch::aten::Half;
using executorch::aten::Scalar;
using executorch::aten::ScalarType;
using executorch::aten::Tensor;
using executorch::runtime::Error;
using executorch::runtime::KernelRuntimeContext;

template <typename T>
Tensor& Scale(const Tensor& x, const Scalar& factor, Tensor& out) {
  const double by = factor.isFloatingPoint() ? factor.to<double>() : static_cast<double>(factor.to<int64_t>());
  const T* values = x.const_data_ptr<T>();
  std::transform(values, values + x.numel(), out.mutable_data_ptr<T>(), [by](T v) { return static_cast<T>(v * by); });
  return out;
}

}  // namespace

Tensor& scale_vector(KernelRuntimeContext&, const Tensor& x, const Scalar& factor, Tensor& out) {
  last_kernel = __func__;
  return x.scalar_type() == ScalarType::Float ? Scale<float>(x, factor, out) : Scale<double>(x, factor, out);
}

Tensor& scale_half(KernelRuntimeContext&, const Tensor& x, const Scalar& factor, Tensor& out) {
  last_kernel = __func__;
  return Scale<Half>(x, factor, out);
}

Tensor& scale_transposed(KernelRuntimeContext&, const Tensor& x, const Scalar& factor, Tensor& out) {
  last_kernel = __func__;
  return Scale<float>(x, factor, out);
}

Tensor& scale_any(KernelRuntimeContext& context, const Tensor& x, const Scalar& factor, Tensor& out) {
  last_kernel = __func__;
  switch (x.scalar_type()) {
    case ScalarType::Float:
      return Scale<float>(x, factor, out);
    case ScalarType::Double:
      return Scale<double>(x, factor, out);
    case ScalarType::Long:
      return Scale<int64_t>(x, factor, out);
    default:
      context.fail(Error::NotSupported);
      return out;
  }
}

std::tuple<Tensor&, Tensor&> best_out(KernelRuntimeContext& context, const Tensor& x, std::optional<int64_t> start,
                                      Tensor& value, Tensor& index) {
  last_kernel = __func__;
  const int64_t first = start.value_or(0);
  if (first < 0 || first >= x.numel()) {
    context.fail(Error::InvalidArgument);
    return {value, index};
  }
  const float* values = x.const_data_ptr<float>();
  const float* best = std::max_element(values + first, values + x.numel());
  *value.mutable_data_ptr<float>() = *best;
  *index.mutable_data_ptr<int64_t>() = best - values;
  return {value, index};
}

int64_t count_above(KernelRuntimeContext&, const Tensor& x, double limit) {
  last_kernel = __func__;
  const float* values = x.const_data_ptr<float>();
  return std::count_if(values, values + x.numel(), [limit](float v) { return v > limit; });
}

}  // namespace demo::native
