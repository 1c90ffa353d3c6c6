#include "catalog/cast.h"

#include "ops/support/elements.h"

namespace catalog {

TensorSpec CastInfer(const TensorSpec &input, DType dtype) { return {dtype, input.shape}; }

void CastKernel(const Input &input, DType, const Output &output) {
  CopyView(input, RowMajor(input.shape), output);
}

}  // namespace catalog
