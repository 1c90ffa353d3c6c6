#include "catalog/inplace_add.h"

#include "ops/support/elements.h"

namespace catalog {

void InplaceAddInfer(const TensorSpec &input, const TensorSpec &other, Scalar alpha) {
  if (BroadcastShape(input.shape, other.shape) != input.shape) {
    Refuse({"cannot broadcast ", other.shape, " to ", input.shape});
  }
  RequireSameType(input, other);
  CheckScalarSuits(alpha, input.dtype);
}

void InplaceAddKernel(const Output &input, const Input &other, Scalar alpha) {
  AddScaled(Input(input, input.untyped_data()), other, alpha, input);
}

}  // namespace catalog
