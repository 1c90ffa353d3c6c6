#include "ops/kernels.h"

#include <executorch/runtime/core/exec_aten/util/scalar_type_util.h>

#include <algorithm>

namespace demo::native {

using executorch::aten::Scalar;
using executorch::aten::Tensor;
using executorch::runtime::KernelRuntimeContext;

Tensor& scale_any(KernelRuntimeContext& context, const Tensor& x, const Scalar& factor, Tensor& out) {
  const double by = factor.isFloatingPoint() ? factor.to<double>() : static_cast<double>(factor.to<int64_t>());
  ET_SWITCH_REAL_TYPES(x.scalar_type(), context, "scale.out", T, [&] {
    const T* values = x.const_data_ptr<T>();
    std::transform(values, values + x.numel(), out.mutable_data_ptr<T>(), [by](T v) { return static_cast<T>(v * by); });
  });
  return out;
}

// A tuned loop would go here.
Tensor& scale_vector(KernelRuntimeContext& context, const Tensor& x, const Scalar& factor, Tensor& out) {
  return scale_any(context, x, factor, out);
}

Tensor& negate(KernelRuntimeContext& context, const Tensor& x, Tensor& out) { return scale_any(context, x, -1.0, out); }

}  // namespace demo::native
