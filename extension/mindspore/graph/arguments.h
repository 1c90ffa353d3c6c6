// The inputs and outputs of a graph's kernel, as Arguments.
#pragma once

#include "extension/mindspore/graph/node.h"

namespace opgen::internal {

using mindspore::kernel::KernelTensor;
using KernelTensors = std::vector<KernelTensor *>;

inline Argument TensorArgument(const KernelTensor &tensor) {
  Argument argument = Argument::Tensor(DTypeFromId(tensor.dtype_id()), tensor.GetShapeVector());
  argument.storage = tensor.device_ptr();
  if (const auto view = tensor.tensor_storage_info()) {  // As for a view that the graph was called with.
    argument.strides = view->strides;
    argument.offset = view->storage_offset;
  }
  return argument;
}

struct KernelTensorReader {
  static bool IsWhole(KernelTensor &input) {
    const mindspore::TypeId type = input.type_id();
    return type == mindspore::kMetaTypeNone || type == mindspore::kObjectTypeTuple ||
           type == mindspore::kObjectTypeList;
  }

  static Argument Read(KernelTensor &input, Type type) {
    if (input.type_id() == mindspore::kMetaTypeNone) return {};
    if (type.is_sequence()) return Argument::Sequence(input.size() == 0 ? Arguments() : Items(input, type.element));
    if (type.element == Element::kTensor) return TensorArgument(input);
    if (type.element == Element::kStr) return Argument::Text(input.GetValueWithCheck<std::string>());
    switch (input.dtype_id()) {
      case mindspore::kNumberTypeBool:
        return NumberArgument(input.GetValueWithCheck<bool>());
      case mindspore::kNumberTypeFloat32:
        return NumberArgument(Whole(input));
      case mindspore::kNumberTypeFloat64:
        return NumberArgument(input.GetValueWithCheck<double>());
      default:
        return NumberArgument(input.GetValueWithCheck<int64_t>());
    }
  }

 private:
  // A constant still has the value that it was made from.
  static double Whole(KernelTensor &input) {
    const float rounded = input.GetValueWithCheck<float>();
    const auto constant = NumberIn(input.GetValueTrack());
    return constant && constant->As<float>() == rounded ? constant->As<double>() : rounded;
  }

  template <typename Stored, typename Meant = Stored>
  static Arguments Numbers(KernelTensor &input) {
    Arguments items;
    for (const Stored item : input.GetValueWithCheck<std::vector<Stored>>())
      items.push_back(NumberArgument<Meant>(item));
    return items;
  }

  static Arguments Items(KernelTensor &input, Element element) {
    if (element == Element::kInt) return Numbers<int64_t>(input);
    if (element == Element::kFloat) return Numbers<float>(input);
    if (element == Element::kBool) return Numbers<uint8_t, bool>(input);
    throw TypeError("a sequence of tensors must have a fixed length in a graph");
  }
};

inline Arguments ReadArguments(const OpTable &table, const mindspore::Primitive &primitive,
                               const KernelTensors &inputs) {
  return GatherArguments<KernelTensorReader>(table, primitive, inputs);
}

// For a KernelMod's Init: the outputs as the graph was compiled for them.
inline Forecast Promised(const mindspore::Primitive &primitive, const KernelTensors &outputs) {
  Forecast promised{{}, DependsOnData(primitive)};
  for (const KernelTensor *output : outputs) promised.outputs.push_back(TensorArgument(*output));
  return promised;
}

inline void SetShape(KernelTensor *output, const Argument &result) {
  output->SetShapeVector(result.shape);
  output->set_size(result.bytes());
}

}  // namespace opgen::internal
