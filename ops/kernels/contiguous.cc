#include "catalog/contiguous.h"

#include "ops/support/elements.h"

namespace catalog {

TensorSpec ContiguousInfer(const TensorSpec &input) { return input; }

// Every runtime hands a kernel its inputs in row-major order, so a copy is all that is left to do.
void ContiguousKernel(const Input &input, const Output &output) {
  CopyView(input, RowMajor(input.shape), output);
}

}  // namespace catalog
