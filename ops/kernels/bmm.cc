#include "catalog/bmm.h"

#include "ops/support/elements.h"

namespace catalog {

TensorSpec BmmInfer(const TensorSpec &input, const TensorSpec &other) {
  const Shape &left = input.shape;
  const Shape &right = other.shape;
  if (left.size() != 3 || right.size() != 3 || left[0] != right[0] || left[2] != right[1]) {
    Refuse({"expected shapes [b, m, k] and [b, k, n], got ", left, " and ", right});
  }
  RequireSameType(input, other);
  return {input.dtype, {left[0], left[1], right[2]}};
}

void BmmKernel(const Input &input, const Input &other, const Output &output) {
  const ProductSizes sizes{input.shape[0], input.shape[1], input.shape[2], other.shape[2]};
  Widen(output.dtype, [&](auto zero) {
    using T = decltype(zero);
    std::vector<T> sums(output.size());
    AddProducts(Read<T>(input), Read<T>(other), sizes, &sums);
    Write(sums, output);
  });
}

}  // namespace catalog
