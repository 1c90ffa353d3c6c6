#include "catalog/clamp.h"

#include "ops/support/elements.h"

namespace catalog {

TensorSpec ClampInfer(const TensorSpec &input, const std::optional<Scalar> &min,
                      const std::optional<Scalar> &max) {
  if (min) {
    CheckScalarSuits(*min, input.dtype);
  }
  if (max) {
    CheckScalarSuits(*max, input.dtype);
  }
  return input;
}

void ClampKernel(const Input &input, const std::optional<Scalar> &min,
                 const std::optional<Scalar> &max, const Output &output) {
  Widen(input.dtype, [&](auto zero) {
    using T = decltype(zero);
    std::vector<T> values = Read<T>(input);
    for (T &value : values) {
      value = min && value < min->As<T>() ? min->As<T>() : value;
      value = max && value > max->As<T>() ? max->As<T>() : value;
    }
    Write(values, output);
  });
}

}  // namespace catalog
