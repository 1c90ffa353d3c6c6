#include "catalog/relu.h"

#include "ops/support/elements.h"

namespace catalog {

TensorSpec ReluInfer(const TensorSpec &input) { return input; }

void ReluKernel(const Input &input, const Output &output) {
  Widen(input.dtype, [&](auto zero) {
    auto values = Read<decltype(zero)>(input);
    for (auto &value : values) {
      value = value < zero ? zero : value;
    }
    Write(values, output);
  });
}

}  // namespace catalog
