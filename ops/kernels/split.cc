#include "catalog/split.h"

#include "ops/support/elements.h"

namespace catalog {

std::vector<TensorSpec> SplitInfer(const TensorSpec &input, int64_t split_size, int64_t dim) {
  std::vector<TensorSpec> specs;
  for (const Shape &piece : PieceShapes(input.shape, split_size, dim)) {
    specs.push_back({input.dtype, piece});
  }
  return specs;
}

// For graphs. An eager call makes a view.
void SplitKernel(const Input &input, int64_t split_size, int64_t dim,
                 const std::vector<Output> &outputs) {
  const std::vector<Layout> pieces = Pieces(RowMajor(input.shape), split_size, dim);
  for (size_t i = 0; i < pieces.size(); ++i) {
    CopyView(input, pieces[i], outputs[i]);
  }
}

}  // namespace catalog
