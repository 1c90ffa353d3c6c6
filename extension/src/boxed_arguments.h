// The values of an eager call, as Arguments.
#pragma once

#include "extension/src/dtypes.h"
#include "ir/tensor.h"
#include "opgen/internal/op.h"

namespace opgen::internal {

// Tensors have no `data` yet: their memory exists only once the device's task runs.
class BoxedArguments {
 public:
  explicit BoxedArguments(const mindspore::ValuePtrList &values) : arguments(values.size()) {
    for (size_t i = 0; i < values.size(); ++i) Read(values[i], &arguments[i]);
  }
  BoxedArguments(BoxedArguments &&) = default;

  Arguments arguments;
  Tensors tensors;
  std::vector<Argument *> tensor_arguments;  // One for each of `tensors`.

 private:
  static Scalar ScalarOf(const mindspore::ValuePtr &value) {
    if (value->isa<mindspore::BoolImm>()) return {mindspore::GetValue<bool>(value)};
    if (value->isa<mindspore::FP32Imm>()) return {double{mindspore::GetValue<float>(value)}};
    if (value->isa<mindspore::FP64Imm>()) return {mindspore::GetValue<double>(value)};
    return {mindspore::GetValue<int64_t>(value)};
  }

  void Read(const mindspore::ValuePtr &value, Argument *argument) {
    if (auto tensor = value->cast<mindspore::tensor::TensorPtr>()) {
      argument->spec = {DTypeFromId(tensor->data_type()), tensor->shape()};
      tensors.push_back(std::move(tensor));
      tensor_arguments.push_back(argument);
    } else if (const auto *sequence = value->cast_ptr<mindspore::ValueSequence>()) {
      argument->items.resize(sequence->size());
      for (size_t i = 0; i < sequence->size(); ++i) Read(sequence->value()[i], &argument->items[i]);
    } else if (const auto *text = value->cast_ptr<mindspore::StringImm>()) {
      argument->text = text->value();
    } else if (value->isa<mindspore::None>()) {
      argument->is_none = true;
    } else {
      argument->scalar = ScalarOf(value);
    }
  }
};

}  // namespace opgen::internal
