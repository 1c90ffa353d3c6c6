// Ops inside a graph that ms.jit compiled.
#pragma once

#include "extension/src/dtypes.h"
#include "opgen/internal/op.h"

namespace opgen::internal {

// Lets CPU graphs run the op's kernel function. False if another kernel has its name.
bool RegisterGraphKernel(const Op &op);

// For each argument, the number of node inputs that the compiler unfolded it into, or -1 if it did not.
std::vector<int64_t> UnfoldedSizes(const Op &op, const mindspore::PrimitivePtr &primitive);

// Gathers a node's inputs into the op's arguments. `read(input, type)` gives the Argument for one input.
template <typename Inputs, typename Read>
Arguments GatherArguments(const Op &op, const std::vector<int64_t> &unfolded, const Inputs &inputs, Read read) {
  Arguments arguments(op.def().args_.size());
  size_t next = 0;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const auto type = op.def().args_[i].arg_dtype_;
    if (unfolded[i] < 0) arguments[i] = read(*inputs.at(next++), type);
    for (int64_t item = 0; item < unfolded[i]; ++item) {
      arguments[i].items.push_back(read(*inputs.at(next++), ElementOf(type)));
    }
  }
  return arguments;
}

template <typename T>
Arguments ScalarArguments(const std::vector<T> &values) {
  Arguments items(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    items[i].scalar.value = std::conditional_t<std::is_floating_point_v<T>, double, T>(values[i]);
  }
  return items;
}

}  // namespace opgen::internal
