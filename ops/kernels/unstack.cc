#include "catalog/unstack.h"

#include "ops/support/elements.h"

namespace catalog {

std::vector<TensorSpec> UnstackInfer(const TensorSpec &input, int64_t dim) {
  const TensorSpec slice{input.dtype, Axes(input.shape, {dim}).Reduced(/*keepdim=*/false)};
  return std::vector<TensorSpec>(LengthOf(input.shape, dim), slice);
}

void UnstackKernel(const Input &input, int64_t dim, const std::vector<Output> &outputs) {
  for (size_t k = 0; k < outputs.size(); ++k) {
    CopyView(input, Narrowed(RowMajor(input.shape), dim, k, 1), outputs[k]);
  }
}

}  // namespace catalog
