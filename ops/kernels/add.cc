#include "catalog/add.h"

#include "ops/support/elements.h"

namespace catalog {

TensorSpec AddInfer(const TensorSpec &input, const TensorSpec &other, Scalar alpha) {
  const Shape shape = BroadcastShape(input.shape, other.shape);
  RequireSameType(input, other);
  CheckScalarSuits(alpha, input.dtype);
  return {input.dtype, shape};
}

void AddKernel(const Input &input, const Input &other, Scalar alpha, const Output &output) {
  AddScaled(input, other, alpha, output);
}

}  // namespace catalog
