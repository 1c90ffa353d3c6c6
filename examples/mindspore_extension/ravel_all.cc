#include "example_ops/ravel_all.h"

#include <algorithm>

using opgen::Input, opgen::Output, opgen::TensorSpec;

TensorSpec example_ops::RavelAllInfer(const std::vector<TensorSpec> &tensors) {
  opgen::Require(!tensors.empty(), "'tensors' must not be empty");
  opgen::Extent size = 0;
  for (const TensorSpec &tensor : tensors) {
    opgen::Require(tensor.dtype == tensors[0].dtype, "'tensors' must share a dtype");
    size += tensor.size();
  }
  return {tensors[0].dtype, {size}};
}

void example_ops::RavelAllKernel(const std::vector<Input> &tensors, const Output &out) {
  opgen::Dispatch<float, double>(out.dtype, [&](auto zero) {
    using T = decltype(zero);
    T *next = out.data<T>();
    for (const Input &tensor : tensors) next = std::copy_n(tensor.data<T>(), tensor.size(), next);
  });
}
