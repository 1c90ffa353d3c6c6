// The values of an eager call, as Arguments.
#pragma once

#include "extension/mindspore/definition/values.h"

namespace opgen::internal {

// A tensor's memory exists only once the device's task runs. Until then, views of one base have one `owner`.
class EagerArguments {
 public:
  EagerArguments(const OpTable &table, const mindspore::ValuePtrList &values) : table_(table) {
    arguments.reserve(values.size());
    for (const mindspore::ValuePtr &value : values) arguments.push_back(Read(value));
    Admit(table, DTypeFromId, &arguments);
  }

  // In the task, after MallocOpInputs.
  void FindStorage() {
    auto next = tensors.begin();
    ForEachTensor(table_.arguments, arguments, [&](auto &, Argument &argument) { FindStorage(**next++, &argument); });
  }

  static const void *OwnerOf(const mindspore::tensor::Tensor &tensor) {
    const auto &address = tensor.device_address();  // In 2.8, each view has one of its own.
    return address ? static_cast<const void *>(address->device_pointer().get()) : &tensor;
  }

  static Argument Unallocated(const mindspore::tensor::Tensor &tensor) {
    Argument argument = Argument::Tensor(DTypeFromId(tensor.data_type()), tensor.shape());
    ReadLayout(tensor, &argument);
    argument.owner = OwnerOf(tensor);
    return argument;
  }

  static void FindStorage(const mindspore::tensor::Tensor &tensor, Argument *argument) {
    ReadLayout(tensor, argument);
    argument->owner = nullptr;
    argument->storage = argument->size() == 0 ? nullptr : tensor.device_address()->GetMutablePtr();
  }

  Arguments arguments;
  Tensors tensors;  // In the order of ForEachTensor.

 private:
  static void ReadLayout(const mindspore::tensor::Tensor &tensor, Argument *argument) {
    const auto view = tensor.storage_info();
    argument->strides = view ? view->strides : Dims();
    argument->offset = view ? view->storage_offset : 0;
  }

  Argument Read(const mindspore::ValuePtr &value) {
    if (auto tensor = value->cast<mindspore::tensor::TensorPtr>()) {
      tensors.push_back(std::move(tensor));
      return Unallocated(*tensors.back());
    }
    if (const auto *sequence = value->cast_ptr<mindspore::ValueSequence>()) {
      Arguments items;
      for (const mindspore::ValuePtr &item : sequence->value()) items.push_back(Read(item));
      return Argument::Sequence(std::move(items));
    }
    if (const auto *text = value->cast_ptr<mindspore::StringImm>()) return Argument::Text(text->value());
    if (const auto number = NumberIn(value)) return Argument::Number(*number);
    if (value->isa<mindspore::None>()) return {};
    throw TypeError("a kernel cannot take " + value->ToString());
  }

  const OpTable &table_;
};

// A tensor for each of the outputs that Infer gave. One that overwrites an argument is that argument.
inline Tensors MakeOutputs(const OpTable &table, const mindspore::ValuePtrList &values, const Arguments &inferred) {
  Tensors outputs;
  for (const Argument &output : inferred) {
    if (const int overwritten = table.overwritten_by(outputs.size()); overwritten >= 0) {
      outputs.push_back(values[overwritten]->cast<mindspore::tensor::TensorPtr>());
    } else {
      mindspore::kernel::pyboost::PyBoostUtils::CreateOutputTensor(IdOf(output.dtype), output.shape, &outputs);
    }
  }
  return outputs;
}

// Those of `outputs` that need memory.
inline Tensors NewOutputs(const OpTable &table, const Tensors &outputs) {
  Tensors fresh;
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (table.overwritten_by(i) < 0) fresh.push_back(outputs[i]);
  }
  return fresh;
}

}  // namespace opgen::internal
