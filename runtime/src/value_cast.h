#pragma once

#include <memory>
#include <vector>

#include "ir/base_tensor.h"
#include "ir/value.h"

namespace opgen::internal {

// `value` as a T, or an exception that says what was `expected`.
template <typename T>
std::shared_ptr<T> As(const mindspore::ValuePtr &value, const char *expected) {
  auto result = std::dynamic_pointer_cast<T>(value);
  if (result == nullptr) {
    MS_LOG(EXCEPTION) << "expected " << expected << ", got "
                      << (value == nullptr ? "null" : value->ToString());
  }
  return result;
}

// The tensors of an argument: itself, those of its elements, or none.
std::vector<mindspore::tensor::BaseTensorPtr> TensorsIn(const mindspore::ValuePtr &argument);

}  // namespace opgen::internal
