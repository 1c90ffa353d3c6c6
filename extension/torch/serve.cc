// One call from PyTorch's dispatcher.
#include "extension/torch/adapter.h"
#include "opgen/internal/torch_op.h"

namespace opgen::pytorch {
namespace {

// A kernel owns what is on the stack. So this looks at nothing that could make it throw before it has taken all.
Argument Take(uint64_t value, Type type, Tensors *tensors) {
  if (type.is_sequence() || type.element == Element::kNumber) {
    const auto list = BitsAs<StableListOpaque *>(value);
    std::vector<Argument> items(Ask(torch_list_size, list));
    for (size_t i = 0; i < items.size(); ++i) {
      Check(torch_list_get_item(list, i, &value));
      items[i] = Take(value, {type.is_sequence() ? type.element : Element::kInt}, tensors);
    }
    Check(torch_delete_list(list));
    return Argument::Sequence(std::move(items));
  }
  switch (type.element) {
    case Element::kTensor:
      return tensors->Adopt(BitsAs<AtenTensorOpaque *>(value));
    case Element::kFloat:
      return Argument::Number({BitsAs<double>(value)});
    case Element::kBool:
      return Argument::Number({BitsAs<bool>(value)});
    case Element::kStr: {
      const auto text = BitsAs<StringOpaque *>(value);
      Argument argument = Argument::Text({Ask(torch_string_c_str, text), Ask(torch_string_length, text)});
      Check(torch_delete_string(text));
      return argument;
    }
    default:
      return Argument::Number({BitsAs<int64_t>(value)});
  }
}

Arguments TakeAll(const OpTable &table, const uint64_t *stack, Tensors *tensors) {
  Arguments arguments;
  arguments.reserve(table.arguments.size());
  for (const ArgumentRow &row : table.arguments) {
    const uint64_t value = *stack++;
    const std::unique_ptr<uint64_t> held(row.is_optional ? BitsAs<uint64_t *>(value) : nullptr);
    arguments.push_back(row.is_optional && !held ? Argument() : Take(held ? *held : value, row.type, tensors));
  }
  ForEachTensor(table.arguments, arguments, [&](auto &, Argument &tensor) { tensors->Describe(&tensor); });
  return arguments;
}

void Give(const OpTable &table, const Arguments &outputs, Tensors *tensors, uint64_t *stack) {
  if (table.returns_sequence()) {
    StableListOpaque *list;
    Check(torch_new_list_reserve_size(outputs.size(), &list));
    for (const Argument &output : outputs) Check(torch_list_push_back(list, BitsAs<uint64_t>(tensors->Yield(output))));
    *stack = BitsAs<uint64_t>(list);
    return;
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (table.overwritten_by(i) < 0) *stack++ = BitsAs<uint64_t>(tensors->Yield(outputs[i]));
  }
}

void RequireDevice(const OpTable &table, const Tensors &tensors) {
  const auto expect = [](bool condition, const char *fault) {
    if (!condition) throw std::runtime_error(fault);
  };
  if (tensors.is_on_cpu()) return expect(table.runs_kernel_on_cpu, "its `dispatch` has `CPU: None`");
  expect(tensors.is_on_npu(), "tensors must be on the CPU or an NPU");
  expect(launch_on_npu, "the package was built without `classes = [\"ascend\"]`");
  expect(table.aclnn.kernel, "its `dispatch` has `Ascend: None`");
}

}  // namespace

void AdmitEncoded(const OpTable &table, Arguments *arguments) {
  for (size_t i = 0; i < arguments->size(); ++i) {
    Argument &argument = (*arguments)[i];
    if (table.arguments[i].type.element != Element::kNumber || argument.is_none()) continue;
    const int64_t kind = argument.items.at(0).number.As<int64_t>(), bits = argument.items.at(1).number.As<int64_t>();
    const Scalar forms[] = {{bits != 0}, {bits}, {BitsAs<double>(bits)}};
    Require(0 <= kind && kind < 3, "a number is not encoded");
    argument = Argument::Number(forms[kind]);
  }
  const auto dtype_at = [](int64_t index) {
    if (static_cast<size_t>(index) >= std::size(kDTypes)) throw TypeError("no kernel can take that dtype");
    return kDTypes[index].dtype;
  };
  Admit(table, dtype_at, arguments);
}

std::string ForPython(const OpError &error) {
  using Kind = OpError::Kind;
  const char *name = error.kind() == Kind::kType ? "TypeError: " : error.kind() == Kind::kValue ? "ValueError: " : "";
  return name + std::string(error.what());
}

void Serve(const OpTable &table, uint64_t *stack) try {
  Naming(table, [&] {
    Tensors tensors;
    Arguments arguments = TakeAll(table, stack, &tensors);
    RequireDevice(table, tensors);
    AdmitEncoded(table, &arguments);
    Arguments outputs = Infer(table, arguments);
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (table.overwritten_by(i) < 0) tensors.Allocate(&outputs[i]);
    }
    if (tensors.is_on_cpu()) {
      Launch(table, std::move(arguments), outputs);
    } else {
      launch_on_npu(table, std::move(arguments), outputs, &tensors);
    }
    Give(table, outputs, &tensors, stack);
  });
} catch (const OpError &error) {
  throw std::runtime_error(ForPython(error));
}

}  // namespace opgen::pytorch
