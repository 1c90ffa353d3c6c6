#include "catalog/sum_ext.h"

#include "ops/support/elements.h"

namespace catalog {
namespace {

Axes SummedAxes(const Shape &shape, const std::optional<std::vector<int64_t>> &dim) {
  return dim && !dim->empty() ? Axes(shape, *dim) : Axes::All(shape);
}

}  // namespace

TensorSpec SumExtInfer(const TensorSpec &input, const std::optional<std::vector<int64_t>> &dim,
                       bool keepdim, const std::optional<DType> &dtype) {
  const DType usual = IsFloat(input.dtype) ? input.dtype : DType::kInt64;
  return {dtype ? *dtype : usual, SummedAxes(input.shape, dim).Reduced(keepdim)};
}

void SumExtKernel(const Input &input, const std::optional<std::vector<int64_t>> &dim, bool,
                  const std::optional<DType> &, const Output &output) {
  // Broadcasting the sums over the input puts each element's own sum in its place.
  const Shape kept = SummedAxes(input.shape, dim).Reduced(/*keepdim=*/true);
  const Layout owners = Broadcast(kept, input.shape);
  Widen(input.dtype, [&](auto zero) {
    using T = decltype(zero);
    const std::vector<T> terms = Read<T>(input);
    std::vector<T> sums(output.size());
    for (size_t i = 0; i < terms.size(); ++i) {
      T &sum = sums[owners.Place(i)];
      sum = MultiplyAdd(sum, terms[i], T{1});
    }
    Write(sums, output);
  });
}

}  // namespace catalog
