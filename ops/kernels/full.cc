#include "catalog/full.h"

#include "ops/support/elements.h"

namespace catalog {

TensorSpec FullInfer(const std::vector<int64_t> &size, Scalar fill_value,
                     const std::optional<DType> &dtype) {
  return {dtype ? *dtype : TypeOf(fill_value), size};
}

void FullKernel(const std::vector<int64_t> &, Scalar fill_value,
                const std::optional<DType> &, const Output &output) {
  Widen(TypeOf(fill_value), [&](auto zero) {
    using T = decltype(zero);
    Write(std::vector<T>(output.size(), fill_value.As<T>()), output);
  });
}

}  // namespace catalog
