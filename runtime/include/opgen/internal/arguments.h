// Not public API. The variadic entry points box their arguments with Pack and hand them to an
// ordinary function, which keeps their instantiations small.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "ir/base_tensor.h"
#include "ir/value.h"

#pragma GCC visibility push(default)
namespace opgen::internal {

mindspore::ValuePtr BoxTensors(const std::vector<mindspore::tensor::BaseTensorPtr> &tensors);

template <typename T>
mindspore::ValuePtr Box(const T &value) {
  if constexpr (std::is_convertible_v<T, mindspore::ValuePtr>) {
    return value;
  } else if constexpr (std::is_same_v<T, std::vector<mindspore::tensor::BaseTensorPtr>>) {
    return BoxTensors(value);
  } else if constexpr (std::is_same_v<T, void *>) {
    return mindspore::kNone;
  } else if constexpr (std::is_same_v<T, mindspore::TypeId>) {
    return value == mindspore::kTypeUnknown ? mindspore::kNone : mindspore::MakeValue(int64_t{value});
  } else if constexpr (std::is_enum_v<T> || (std::is_integral_v<T> && !std::is_same_v<T, bool>)) {
    return mindspore::MakeValue(static_cast<int64_t>(value));
  } else {
    return mindspore::MakeValue(value);
  }
}

template <typename T>
mindspore::ValuePtr Box(const std::optional<T> &value) {
  return value.has_value() ? Box(*value) : mindspore::kNone;
}

// Throws if an argument is null.
mindspore::ValuePtrList ToList(std::initializer_list<mindspore::ValuePtr> arguments);

template <typename... Args>
mindspore::ValuePtrList Pack(const Args &...args) {
  return ToList({Box(args)...});
}

}  // namespace opgen::internal
#pragma GCC visibility pop
