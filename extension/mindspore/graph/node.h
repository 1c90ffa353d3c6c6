// Ops inside a graph that ms.jit compiled.
#pragma once

#include <utility>

#include "extension/mindspore/definition/values.h"
#include "kernel/forecast.h"

namespace opgen::internal {

// Lets CPU graphs run the op's kernel function. False if another kernel has its name.
bool RegisterGraphKernel(const Op &op);

// Puts the op's kernel function in the place of MindSpore's CPU kernel of that name, which eager mode launches too.
void ReplaceCpuKernel(const Op &op);

// Lets the compiler's frontend tell its questions from the backend's.
void RegisterFrontendInfer(const Op &op);

// Whether a node's kernel has the last word on the shape of an output.
bool DependsOnData(const mindspore::Primitive &primitive);

// The number of inputs that the compiler unfolded a sequence into, given how many inputs are `left`.
//
// Note on sequences: the CPU backend either unfolds every sequence of a node or, if its primitive has the
// attribute `input_real_tuple`, none. Tensors need the first. It records the lengths only of tensor sequences,
// so that of an unfolded sequence of scalars is whatever the other arguments leave.
size_t UnfoldedSize(const OpTable &table, const mindspore::Primitive &primitive, size_t argument, size_t left);

// Gathers a node's inputs into the op's arguments. The reader has `Read(input, type)`, and `IsWhole(input)` to
// tell None or a sequence from a sequence's first element.
template <typename Reader, typename Inputs>
Arguments GatherArguments(const OpTable &table, const mindspore::Primitive &primitive, const Inputs &inputs) {
  Arguments arguments;
  size_t next = 0;
  bool has_unfolded_scalars = false;
  for (const ArgumentRow &row : table.arguments) {
    if (!row.type.is_sequence() || (next < inputs.size() && Reader::IsWhole(*inputs[next]))) {
      arguments.push_back(Reader::Read(*inputs.at(next++), row.type));
      continue;
    }
    if (row.type.element != Element::kTensor && std::exchange(has_unfolded_scalars, true)) {
      MS_LOG(EXCEPTION) << "For '" << table.name << "', a graph can pass only one sequence of scalars to an op "
                        << "that also takes a sequence of tensors.";
    }
    Arguments items;
    for (size_t count = UnfoldedSize(table, primitive, arguments.size(), inputs.size() - next); count > 0; --count) {
      items.push_back(Reader::Read(*inputs.at(next++), {row.type.element}));
    }
    arguments.push_back(Argument::Sequence(std::move(items)));
  }
  if (next != inputs.size()) MS_LOG(EXCEPTION) << "For '" << table.name << "', the graph passed too many inputs.";
  Admit(table, DTypeFromId, &arguments);
  return arguments;
}

template <typename T>
Argument NumberArgument(T value) {
  return Argument::Number({std::conditional_t<std::is_floating_point_v<T>, double, T>(value)});
}

}  // namespace opgen::internal
