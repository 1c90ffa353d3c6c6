#include "catalog/reshape.h"

#include "ops/support/elements.h"

namespace catalog {

TensorSpec ReshapeInfer(const TensorSpec &input, const std::vector<int64_t> &shape) {
  return {input.dtype, ReshapedShape(input.shape, shape)};
}

// For graphs. An eager call makes a view.
void ReshapeKernel(const Input &input, const std::vector<int64_t> &, const Output &output) {
  CopyView(input, RowMajor(input.shape), output);
}

}  // namespace catalog
