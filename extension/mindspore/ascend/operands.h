// The arguments of an aclnn kernel, in the types that MindSpore's converters and hashes take.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "opgen/internal/op_table.h"
#include "opgen/release/ascend.h"

namespace opgen::internal {

struct AbsentTensor {};

// `Tensor` is a TensorPtr in eager mode, and a KernelTensor * in a graph. An absent scalar is a null ScalarPtr,
// and an absent dtype is kTypeUnknown.
template <typename Tensor>
using Operand = std::variant<AbsentTensor, Tensor, std::vector<Tensor>, mindspore::ScalarPtr, std::vector<int64_t>,
                             std::vector<float>, std::vector<uint8_t>, int64_t, int8_t, bool, float, mindspore::TypeId,
                             std::optional<std::string>>;

template <typename Tensor>
using Operands = std::vector<Operand<Tensor>>;

template <typename Item, typename Read>
auto Items(const Argument &argument, Read read) {
  std::vector<Item> items;
  items.reserve(argument.items.size());
  for (const Argument &item : argument.items) items.push_back(read(item));
  return items;
}

inline mindspore::ScalarPtr Boxed(const Scalar &scalar) {
  if (std::holds_alternative<bool>(scalar.value)) return std::make_shared<mindspore::BoolImm>(scalar.As<bool>());
  if (std::holds_alternative<double>(scalar.value)) return std::make_shared<mindspore::FP64Imm>(scalar.As<double>());
  return std::make_shared<mindspore::Int64Imm>(scalar.As<int64_t>());
}

// `next_tensor()` gives the op's tensors, in the order in which they stand in its arguments.
template <typename Tensor, typename NextTensor>
Operand<Tensor> OperandOf(const OpTable &table, const ArgumentRow &row, const Argument &argument,
                          NextTensor next_tensor) {
  const auto refuse = [&](const char *what) {
    MS_EXCEPTION(mindspore::ValueError) << "For '" << table.name << "', aclnn has no type for '" << row.name
                                        << "', which is " << what << ".";
  };
  if (row.type.is_sequence()) {  // As for built-in ops, an absent one is an empty one.
    switch (row.type.element) {
      case Element::kTensor:
        return Items<Tensor>(argument, [&](const Argument &) { return next_tensor(); });
      case Element::kInt:
        return Items<int64_t>(argument, Get<int64_t>);
      case Element::kFloat:
        return Items<float>(argument, Get<float>);
      case Element::kBool:
        return Items<uint8_t>(argument, Get<bool>);
      default:
        refuse("a sequence of that kind");
    }
  }
  switch (row.type.element) {
    case Element::kTensor:
      return argument.is_none() ? Operand<Tensor>(AbsentTensor()) : next_tensor();
    case Element::kNumber:
      return argument.is_none() ? nullptr : Boxed(argument.number);
    case Element::kDType:
      return argument.is_none() ? mindspore::kTypeUnknown : static_cast<mindspore::TypeId>(Get<int64_t>(argument));
    case Element::kStr:
      return Get<std::optional<std::string>>(argument);
    default:
      break;
  }
  if (argument.is_none()) refuse("None");
  if (row.type.element == Element::kFloat) return Get<float>(argument);
  if (row.type.element == Element::kBool) return Get<bool>(argument);
  return Get<int64_t>(argument);
}

// The arguments, the outputs that overwrite none, and the precision of the cube unit if the kernel takes it.
template <typename Tensor>
Operands<Tensor> OperandsOf(const OpTable &table, const Arguments &arguments, const std::vector<Tensor> &inputs,
                            const std::vector<Tensor> &outputs) {
  Operands<Tensor> operands;
  operands.reserve(table.arguments.size() + table.outputs.size() + 1);
  size_t used = 0;
  for (size_t i = 0; i < table.arguments.size(); ++i) {
    operands.push_back(OperandOf<Tensor>(table, table.arguments[i], arguments[i], [&] { return inputs.at(used++); }));
  }
  for (size_t i = 0; i < table.outputs.size(); ++i) {
    if (table.outputs[i].type.is_sequence()) {
      operands.emplace_back(outputs);
    } else if (table.outputs[i].overwrites < 0) {
      operands.emplace_back(outputs.at(i));
    }
  }
  if (table.aclnn.takes_cube_math_type) {
    using mindspore::device::ascend::OpApiUtil;
    operands.emplace_back(static_cast<int8_t>(OpApiUtil::GetCubeMathType(OpApiUtil::IsAllowMatmulHF32())));
  }
  return operands;
}

}  // namespace opgen::internal
