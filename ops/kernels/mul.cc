#include "catalog/mul.h"

#include "ops/support/elements.h"

namespace catalog {

TensorSpec MulInfer(const TensorSpec &input, const TensorSpec &other) {
  const Shape shape = BroadcastShape(input.shape, other.shape);
  RequireSameType(input, other);
  return {input.dtype, shape};
}

void MulKernel(const Input &input, const Input &other, const Output &output) {
  Widen(output.dtype, [&](auto zero) {
    using T = decltype(zero);
    std::vector<T> products = Read<T>(input, output.shape);
    const std::vector<T> factors = Read<T>(other, output.shape);
    for (size_t i = 0; i < products.size(); ++i) {
      products[i] = MultiplyAdd(-zero, products[i], factors[i]);  // -0.0 keeps the sign of a zero.
    }
    Write(products, output);
  });
}

}  // namespace catalog
