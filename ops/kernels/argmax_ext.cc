#include "catalog/argmax_ext.h"

#include "ops/support/elements.h"

namespace catalog {

TensorSpec ArgmaxExtInfer(const TensorSpec &input, const std::optional<int64_t> &dim,
                          bool keepdim) {
  const Axes searched = dim ? Axes(input.shape, {*dim}) : Axes::All(input.shape);
  searched.RequireNotEmpty();
  return {DType::kInt64, searched.Reduced(keepdim)};
}

void ArgmaxExtKernel(const Input &input, const std::optional<int64_t> &dim, bool,
                     const Output &output) {
  Write(PositionsOfMax(input, dim ? Lanes(input.shape, *dim) : Lanes({input.size()}, 0)), output);
}

}  // namespace catalog
