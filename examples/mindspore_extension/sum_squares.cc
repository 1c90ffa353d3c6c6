#include "example_ops/sum_squares.h"

#include <algorithm>

using opgen::Input, opgen::Output, opgen::TensorSpec;

namespace {

std::vector<bool> ReducedAxes(const TensorSpec &x, const std::vector<int64_t> &axes) {
  const int64_t rank = x.shape.size();
  std::vector<bool> reduced(rank);
  for (int64_t axis : axes) {
    opgen::Require(-rank <= axis && axis < rank, "'axes' has " + std::to_string(axis) + ", which 'x' lacks");
    reduced[(axis + rank) % rank] = true;
  }
  return reduced;
}

}  // namespace

TensorSpec example_ops::SumSquaresInfer(const TensorSpec &x, const std::vector<int64_t> &axes, bool keep_dims) {
  const std::vector<bool> reduced = ReducedAxes(x, axes);
  TensorSpec out{x.dtype, {}};
  for (size_t axis = 0; axis < reduced.size(); ++axis) {
    if (!reduced[axis] || keep_dims) out.shape.push_back(reduced[axis] ? 1 : x.shape[axis]);
  }
  return out;
}

void example_ops::SumSquaresKernel(const Input &x, const std::vector<int64_t> &axes, bool, const Output &out) {
  const std::vector<bool> reduced = ReducedAxes(x, axes);
  const auto place_of = [&](int64_t index) {
    int64_t place = 0, stride = 1;
    for (size_t axis = reduced.size(); axis-- > 0; index /= x.shape[axis]) {
      if (reduced[axis]) continue;
      place += index % x.shape[axis] * stride;
      stride *= x.shape[axis];
    }
    return place;
  };
  opgen::Dispatch<float, double>(x.dtype, [&](auto zero) {
    using T = decltype(zero);
    const T *xs = x.data<T>();
    T *sums = out.data<T>();
    std::fill_n(sums, out.size(), zero);
    for (int64_t i = 0, size = x.size(); i < size; ++i) sums[place_of(i)] += xs[i] * xs[i];
  });
}
