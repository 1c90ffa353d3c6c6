#include "catalog/concat.h"

#include "ops/support/elements.h"

namespace catalog {

TensorSpec ConcatInfer(const std::vector<TensorSpec> &tensors, int64_t dim) {
  opgen::Require(!tensors.empty(), "expected at least one tensor");
  const TensorSpec &first = tensors[0];
  const int64_t axis = AxisIndex(dim, first.shape);
  TensorSpec joined = first;
  for (size_t i = 1; i < tensors.size(); ++i) {
    const Shape &shape = tensors[i].shape;
    Shape expected = first.shape;
    expected[axis] = shape.size() == expected.size() ? shape[axis] : 0;
    if (shape != expected) {
      Refuse({"cannot join ", first.shape, " and ", shape, " along axis ", axis});
    }
    RequireSameType(first, tensors[i]);
    joined.shape[axis] += shape[axis];
  }
  return joined;
}

void ConcatKernel(const std::vector<Input> &tensors, int64_t dim, const Output &output) {
  Widen(output.dtype, [&](auto zero) {
    using T = decltype(zero);
    std::vector<T> joined(output.size());
    int64_t start = 0;
    for (const Input &tensor : tensors) {
      const int64_t length = Lanes(tensor.shape, dim).length();
      const Layout part = Narrowed(RowMajor(output.shape), dim, start, length);
      const std::vector<T> values = Read<T>(tensor);
      for (size_t i = 0; i < values.size(); ++i) {
        joined[part.Place(i)] = values[i];
      }
      start += length;
    }
    Write(joined, output);
  });
}

}  // namespace catalog
