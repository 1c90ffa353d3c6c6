#include "catalog/dense.h"

#include "ops/support/elements.h"

namespace catalog {

TensorSpec DenseInfer(const TensorSpec &input, const TensorSpec &weight,
                      const std::optional<TensorSpec> &bias) {
  if (input.shape.empty() || weight.shape.size() != 2 || input.shape.back() != weight.shape[1]) {
    Refuse({"expected shapes [..., k] and [n, k], got ", input.shape, " and ", weight.shape});
  }
  RequireSameType(input, weight);
  CheckOptionalVector(bias, "bias", input.dtype, weight.shape[0]);
  TensorSpec output = input;
  output.shape.back() = weight.shape[0];
  return output;
}

// For graphs. An eager call goes through the customize function.
void DenseKernel(const Input &input, const Input &weight, const std::optional<Input> &bias,
                 const Output &output) {
  const ProductSizes sizes{1, Lanes(input.shape, -1).count(), weight.shape[1], weight.shape[0]};
  const Layout transposed = Transposed(RowMajor(weight.shape), {1, 0});
  Widen(output.dtype, [&](auto zero) {
    using T = decltype(zero);
    std::vector<T> sums = bias ? Read<T>(*bias, output.shape) : std::vector<T>(output.size());
    AddProducts(Read<T>(input), ReadView<T>(weight, transposed), sizes, &sums);
    Write(sums, output);
  });
}

}  // namespace catalog
