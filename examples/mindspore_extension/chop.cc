#include "example_ops/chop.h"

#include <algorithm>

using opgen::Input, opgen::Output, opgen::TensorSpec;

std::vector<TensorSpec> example_ops::ChopInfer(const TensorSpec &x, const std::vector<int64_t> &sizes) {
  opgen::Require(!sizes.empty(), "'sizes' must not be empty");
  std::vector<TensorSpec> pieces;
  opgen::Extent left = x.size();
  for (int64_t size : sizes) {
    opgen::Require(0 <= size && size <= left, "each of 'sizes' must fit into what is left of 'x'");
    pieces.push_back({x.dtype, {size}});
    left -= size;
  }
  opgen::Require(left == 0, "'sizes' must add up to the size of 'x'");
  return pieces;
}

void example_ops::ChopKernel(const Input &x, const std::vector<int64_t> &, const std::vector<Output> &pieces) {
  opgen::Dispatch<float, double>(x.dtype, [&](auto zero) {
    using T = decltype(zero);
    const T *next = x.data<T>();
    for (const Output &piece : pieces) {
      std::copy_n(next, piece.size(), piece.data<T>());
      next += piece.size();
    }
  });
}
