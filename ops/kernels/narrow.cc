#include "catalog/narrow.h"

#include "ops/support/elements.h"

namespace catalog {

TensorSpec NarrowInfer(const TensorSpec &input, int64_t dim, int64_t start, int64_t length) {
  return {input.dtype, NarrowedShape(input.shape, dim, start, length)};
}

// For graphs. An eager call makes a view.
void NarrowKernel(const Input &input, int64_t dim, int64_t start, int64_t length,
                  const Output &output) {
  CopyView(input, Narrowed(RowMajor(input.shape), dim, start, length), output);
}

}  // namespace catalog
