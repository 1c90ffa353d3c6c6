// Ops inside a graph that ms.jit compiled.
#pragma once

#include <utility>

#include "extension/src/dtypes.h"
#include "opgen/internal/op.h"

namespace opgen::internal {

// Lets CPU graphs run the op's kernel function. False if another kernel has its name.
bool RegisterGraphKernel(const Op &op);

// Puts the op's kernel function in the place of MindSpore's CPU kernel of that name, which eager mode launches too.
void ReplaceCpuKernel(const Op &op);

// Lets the compiler's frontend tell its questions from the backend's.
void RegisterFrontendInfer(const Op &op);

// Whether a node's kernel has the last word on the shape of an output.
bool DependsOnData(const mindspore::Primitive &primitive);

// A node's outputs as the graph was compiled for them, which may rest on a guess. See probing.h.
class GraphOutputs {
 public:
  // For a KernelMod's Init.
  template <typename KernelTensors>
  void Promise(const KernelTensors &outputs) {
    promised_.clear();
    for (const auto *output : outputs) promised_.push_back({DTypeFromId(output->dtype_id()), output->GetShapeVector()});
  }

  // The outputs for the real arguments, as OutputFor gives them. Throws if they are not what was promised.
  Arguments Infer(const Op &op, const mindspore::Primitive &primitive, const Arguments &arguments) const;

 private:
  std::vector<TensorSpec> promised_;
};

// The number of inputs that the compiler unfolded a sequence into, given how many inputs are `left`.
//
// Note on sequences: the CPU backend either unfolds every sequence of a node or, if its primitive has the
// attribute `input_real_tuple`, none. Tensors need the first. It records the lengths only of tensor sequences,
// so that of an unfolded sequence of scalars is whatever the other arguments leave.
size_t UnfoldedSize(const Op &op, const mindspore::Primitive &primitive, size_t argument, size_t left);

// Gathers a node's inputs into the op's arguments. The reader has `Read(input, type)`, and `IsWhole(input)` to
// tell None or a sequence from a sequence's first element.
template <typename Inputs, typename Reader>
Arguments GatherArguments(const Op &op, const mindspore::Primitive &primitive, const Inputs &inputs, Reader &reader) {
  Arguments arguments(op.def().args_.size());
  size_t next = 0;
  bool has_unfolded_scalars = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const auto type = op.def().args_[i].arg_dtype_;
    if (!IsSequence(type) || (next < inputs.size() && reader.IsWhole(*inputs[next]))) {
      arguments[i] = reader.Read(*inputs.at(next++), type);
      continue;
    }
    if (ElementOf(type) != mindspore::ops::DT_TENSOR && std::exchange(has_unfolded_scalars, true)) {
      MS_LOG(EXCEPTION) << "For '" << op.name() << "', a graph can pass only one sequence of scalars to an op "
                        << "that also takes a sequence of tensors.";
    }
    for (size_t count = UnfoldedSize(op, primitive, i, inputs.size() - next); count > 0; --count) {
      arguments[i].items.push_back(reader.Read(*inputs.at(next++), ElementOf(type)));
    }
  }
  if (next != inputs.size()) MS_LOG(EXCEPTION) << "For '" << op.name() << "', the graph passed too many inputs.";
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
