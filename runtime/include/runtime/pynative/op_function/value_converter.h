#pragma once

#include <optional>
#include <string>

#include "ir/base_tensor.h"
#include "ir/value.h"

#pragma GCC visibility push(default)
namespace mindspore::runtime {

// Turns untyped inputs into the parameters of an op's Call. A value of another type throws.
class ValueConverter {
 public:
  static BoolImmPtr ToBool(const ValuePtr &input);
  static Int64ImmPtr ToInt(const ValuePtr &input);
  static FP32ImmPtr ToFloat(const ValuePtr &input);
  static ScalarPtr ToScalar(const ValuePtr &input);
  static StringImmPtr ToString(const ValuePtr &input);
  static tensor::BaseTensorPtr ToTensor(const ValuePtr &input);
  static ValueTuplePtr ToValueTuple(const ValuePtr &input);

  static std::optional<BoolImmPtr> ToBoolOptional(const ValuePtr &input);
  static std::optional<Int64ImmPtr> ToIntOptional(const ValuePtr &input);
  static std::optional<FP32ImmPtr> ToFloatOptional(const ValuePtr &input);
  static std::optional<ScalarPtr> ToScalarOptional(const ValuePtr &input);
  static std::optional<StringImmPtr> ToStringOptional(const ValuePtr &input);
  static std::optional<tensor::BaseTensorPtr> ToTensorOptional(const ValuePtr &input);
  static std::optional<ValueTuplePtr> ToValueTupleOptional(const ValuePtr &input);

  // Copies a tensor, or each tensor of a tuple, unless it is contiguous already.
  static tensor::BaseTensorPtr ContiguousTensorValue(const std::string &device_target,
                                                     const tensor::BaseTensorPtr &tensor);
  static ValueTuplePtr ContiguousTensorValue(const std::string &device_target,
                                             const ValueTuplePtr &tuple);

  template <typename T>
  static std::optional<T> ContiguousTensorValue(const std::string &device_target,
                                                const std::optional<T> &value) {
    if (!value.has_value()) {
      return std::nullopt;
    }
    return ContiguousTensorValue(device_target, *value);
  }
};

}  // namespace mindspore::runtime
#pragma GCC visibility pop
