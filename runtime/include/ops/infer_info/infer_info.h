#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "ir/value.h"
#include "mindapi/base/shape_vector.h"
#include "mindapi/base/type_id.h"

#pragma GCC visibility push(default)
namespace mindspore {

template <typename T>
class ArrayValue {
 public:
  explicit ArrayValue(std::vector<T> values) : values_(std::move(values)) {}
  T operator[](size_t index) const { return values_.at(index); }
  size_t size() const { return values_.size(); }
  const std::vector<T> &ToVector() const { return values_; }
  bool HasUnknownValue() const { return false; }

 private:
  std::vector<T> values_;
};

namespace ops {

class InferInfo;
using InferInfoPtr = std::unique_ptr<InferInfo>;
using InferInfoPtrList = std::vector<InferInfoPtr>;

// One argument, as inference sees it. Execution is eager, so every shape and value is known.
// Asking for what the argument is not (the shape of a string, the value of None) throws.
class InferInfo {
 public:
  explicit InferInfo(ValuePtr value);

  // Not MindSpore's.
  const ValuePtr &value() const { return value_; }

  // A scalar has the empty shape.
  ShapeVector GetShape() const;
  TypeId GetType() const;
  bool IsNone() const;
  bool IsSequence() const;
  InferInfoPtrList GetSequenceElements() const;

  template <typename T>
  std::optional<T> GetScalarValue() const {
    return GetValue<T>(value_);
  }

  template <typename T>
  std::optional<ArrayValue<T>> GetArrayValue() const {
    return ArrayValue<T>(GetValue<std::vector<T>>(value_));
  }

 private:
  ValuePtr value_;
};

}  // namespace ops
}  // namespace mindspore
#pragma GCC visibility pop
