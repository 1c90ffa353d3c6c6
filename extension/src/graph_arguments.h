// The inputs of a graph's kernel, as Arguments.
#pragma once

#include "extension/src/graph.h"
#include "include/runtime/hardware_abstract/kernel_base/kernel.h"

namespace opgen::internal {

using mindspore::kernel::KernelTensor;
using KernelTensors = std::vector<KernelTensor *>;

inline Scalar ReadScalar(KernelTensor &input) {
  switch (input.dtype_id()) {
    case mindspore::kNumberTypeBool:
      return {input.GetValueWithCheck<bool>()};
    case mindspore::kNumberTypeFloat32:
      return {double{input.GetValueWithCheck<float>()}};
    case mindspore::kNumberTypeFloat64:
      return {input.GetValueWithCheck<double>()};
    default:
      return {input.GetValueWithCheck<int64_t>()};
  }
}

inline Arguments ReadItems(KernelTensor &input, mindspore::ops::OP_DTYPE element) {
  if (input.size() == 0) return {};
  if (element == mindspore::ops::DT_INT) return ScalarArguments(input.GetValueWithCheck<std::vector<int64_t>>());
  if (element == mindspore::ops::DT_FLOAT) return ScalarArguments(input.GetValueWithCheck<std::vector<float>>());
  if (element == mindspore::ops::DT_BOOL) {
    const auto bytes = input.GetValueWithCheck<std::vector<uint8_t>>();
    return ScalarArguments(std::vector<bool>(bytes.begin(), bytes.end()));
  }
  MS_LOG(EXCEPTION) << "A sequence of tensors must have a fixed length in a graph.";
}

struct KernelTensorReader {
  static bool IsWhole(KernelTensor &input) {
    const mindspore::TypeId type = input.type_id();
    return type == mindspore::kMetaTypeNone || type == mindspore::kObjectTypeTuple ||
           type == mindspore::kObjectTypeList;
  }

  static Argument Read(KernelTensor &input, mindspore::ops::OP_DTYPE type) {
    Argument argument;
    if (input.type_id() == mindspore::kMetaTypeNone) {
      argument.is_none = true;
    } else if (IsSequence(type)) {
      argument.items = ReadItems(input, ElementOf(type));
    } else if (type == mindspore::ops::DT_TENSOR) {
      argument.spec = {DTypeFromId(input.dtype_id()), input.GetShapeVector()};
      argument.data = input.device_ptr();
    } else if (type == mindspore::ops::DT_STR) {
      argument.text = input.GetValueWithCheck<std::string>();
    } else {
      argument.scalar = ReadScalar(input);
    }
    return argument;
  }
};

inline Arguments ReadArguments(const Op &op, const mindspore::Primitive &primitive, const KernelTensors &inputs) {
  KernelTensorReader reader;
  return GatherArguments(op, primitive, inputs, reader);
}

}  // namespace opgen::internal
