#include "catalog/matmul.h"

#include "ops/support/elements.h"

namespace catalog {

TensorSpec MatmulInfer(const TensorSpec &input, const TensorSpec &other) {
  if (input.shape.empty() || other.shape.size() != 2 || input.shape.back() != other.shape[0]) {
    Refuse({"expected shapes [..., k] and [k, n], got ", input.shape, " and ", other.shape});
  }
  RequireSameType(input, other);
  TensorSpec output = input;
  output.shape.back() = other.shape[1];
  return output;
}

void MatmulKernel(const Input &input, const Input &other, const Output &output) {
  const ProductSizes sizes{1, Lanes(input.shape, -1).count(), other.shape[0], other.shape[1]};
  Widen(output.dtype, [&](auto zero) {
    using T = decltype(zero);
    std::vector<T> sums(output.size());
    AddProducts(Read<T>(input), Read<T>(other), sizes, &sums);
    Write(sums, output);
  });
}

}  // namespace catalog
