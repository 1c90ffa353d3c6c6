#include "kernel/call.h"

#include <algorithm>
#include <list>

#include "kernel/aliases.h"
#include "kernel/strides.h"

namespace opgen::internal {
namespace {

using Kind = Argument::Kind;

bool IsA(const Argument &argument, Element element) {
  const bool is_number = argument.kind == Kind::kNumber;
  switch (element) {
    case Element::kTensor:
      return argument.is_tensor();
    case Element::kStr:
      return argument.kind == Kind::kText;
    case Element::kInt:
    case Element::kDType:
      return is_number && std::holds_alternative<int64_t>(argument.number.value);
    default:
      return is_number;
  }
}

[[noreturn]] void RefuseType(const ArgumentRow &row) {
  // In the order of Element.
  constexpr const char *kNames[] = {"tensor", "int", "dtype", "float", "bool", "str", "number", "number"};
  const std::string name = kNames[static_cast<size_t>(row.type.element)];
  const std::string expected =
      row.type.is_sequence() ? "a sequence of " + name + "s" : (name == "int" ? "an " : "a ") + name;
  throw TypeError("expected " + expected + " for '" + row.name + "'");
}

void AdmitOne(const ArgumentRow &row, DType (*dtype_of)(int64_t), Argument *argument) {
  const Element element = row.type.element;
  // A graph passes a sequence of tensors as so many inputs, and so cannot tell an empty one from none.
  const bool has_no_tensors =
      element == Element::kTensor && argument->kind == Kind::kSequence && argument->items.empty();
  if (row.is_optional && (argument->is_none() || has_no_tensors)) {
    *argument = {};
  } else if (row.type.is_sequence()) {
    const auto fits = [element](const Argument &item) { return IsA(item, element); };
    if (argument->kind != Kind::kSequence || !std::all_of(argument->items.begin(), argument->items.end(), fits)) {
      RefuseType(row);
    }
  } else if (!IsA(*argument, element)) {
    RefuseType(row);
  } else if (element == Element::kDType) {
    Require(!argument->is_unknown, "a graph must know the dtype that it passes");
    argument->dtype = dtype_of(argument->number.As<int64_t>());
  }
}

}  // namespace

void Admit(const OpTable &table, DType (*dtype_of)(int64_t), Arguments *arguments) {
  Naming(table, [&] {
    if (arguments->size() != table.arguments.size()) throw TypeError("the call has another number of arguments");
    for (size_t i = 0; i < arguments->size(); ++i) AdmitOne(table.arguments[i], dtype_of, &(*arguments)[i]);
  });
}

Argument OutputFor(DType dtype, Dims inferred) {
  Argument output = Argument::Tensor(dtype, std::move(inferred));
  if (std::any_of(output.shape.begin(), output.shape.end(), IsBound)) output.bounds = output.shape;
  for (int64_t &extent : output.shape) {
    extent = RoomFor(extent);
    Require(extent >= 0, "the infer function gave a shape with a negative extent");
  }
  return output;
}

bool DependsOnData(const Arguments &outputs) {
  return std::any_of(outputs.begin(), outputs.end(), [](const Argument &output) { return !output.bounds.empty(); });
}

Arguments WithOverwritten(const OpTable &table, const Arguments &arguments, Arguments inferred) {
  for (size_t i = 0; i < table.outputs.size(); ++i) {
    if (table.overwritten_by(i) < 0) continue;
    const Argument &written = arguments[table.overwritten_by(i)];
    inferred.insert(inferred.begin() + i, Argument::Tensor(written.dtype, written.shape));
  }
  return inferred;
}

Arguments Infer(const OpTable &table, const Arguments &arguments) {
  return Naming(table, [&] {
    if (const Guards *guards = active_guards) guards->before_infer(table, arguments);
    Arguments outputs;
    for (const TensorSpec &spec : table.infer(arguments)) outputs.push_back(OutputFor(spec.dtype, spec.shape));
    return WithOverwritten(table, arguments, std::move(outputs));
  });
}

void Launch(const OpTable &table, Arguments arguments, const Arguments &outputs) {
  Naming(table, [&] {
    const std::vector<const Argument *> overwritten = InputsToCopy(table.arguments, arguments);
    std::list<DenseCopy> read, written;
    ForEachTensor(table.arguments, arguments, [&](const ArgumentRow &row, Argument &tensor) {
      if (!IsDense(tensor) || std::count(overwritten.begin(), overwritten.end(), &tensor) != 0) {
        (row.is_written ? written : read).emplace_back(&tensor);
      }
    });
    Require(std::all_of(outputs.begin(), outputs.end(), IsDense), "a new output must be contiguous");
    const Guards *guards = active_guards;
    guards ? guards->run_kernel(table, arguments, outputs) : table.kernel(arguments, outputs);
    for (const DenseCopy &copy : written) copy.WriteBack();
  });
}

}  // namespace opgen::internal
