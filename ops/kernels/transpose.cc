#include "catalog/transpose.h"

#include "ops/support/elements.h"

namespace catalog {

TensorSpec TransposeInfer(const TensorSpec &input, const std::vector<int64_t> &dims) {
  return {input.dtype, TransposedShape(input.shape, dims)};
}

// For graphs. An eager call makes a view.
void TransposeKernel(const Input &input, const std::vector<int64_t> &dims, const Output &output) {
  CopyView(input, Transposed(RowMajor(input.shape), dims), output);
}

}  // namespace catalog
