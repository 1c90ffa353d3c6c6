#include "pinned_ops/pinned_scale.h"

#include "pinned_ops/pinned_alias.h"
#include "tests/released/extension/message.h"

using opgen::Input, opgen::Output, opgen::Scalar, opgen::TensorSpec;

TensorSpec pinned_ops::PinnedScaleInfer(const TensorSpec &x, float, const std::optional<Scalar> &) {
  opgen::Require(!x.shape.empty(), kMessage);
  return {x.dtype, x.shape};
}

void pinned_ops::PinnedScaleKernel(const Input &x, float factor, const std::optional<Scalar> &shift,
                                   const Output &out) {
  opgen::Dispatch<float, double>(x.dtype, [&](auto zero) {
    using T = decltype(zero);
    for (int64_t i = 0; i < x.size(); ++i) out.data<T>()[i] = x.data<T>()[i] * factor + (shift ? shift->As<T>() : zero);
  });
}

TensorSpec pinned_ops::PinnedAliasInfer(const TensorSpec &x) { return x; }
