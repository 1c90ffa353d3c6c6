#include "catalog/select.h"

#include "ops/support/elements.h"

namespace catalog {

TensorSpec SelectInfer(const TensorSpec &condition, const TensorSpec &input,
                       const TensorSpec &other) {
  const Shape shape = BroadcastShape(condition.shape, BroadcastShape(input.shape, other.shape));
  if (condition.dtype != DType::kBool) {
    Refuse({"condition must be a bool tensor, got ", condition.dtype});
  }
  RequireSameType(input, other);
  return {input.dtype, shape};
}

void SelectKernel(const Input &condition, const Input &input, const Input &other,
                  const Output &output) {
  const std::vector<int64_t> keeps = Read<int64_t>(condition, output.shape);
  Widen(output.dtype, [&](auto zero) {
    using T = decltype(zero);
    std::vector<T> values = Read<T>(input, output.shape);
    const std::vector<T> others = Read<T>(other, output.shape);
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = keeps[i] != 0 ? values[i] : others[i];
    }
    Write(values, output);
  });
}

}  // namespace catalog
