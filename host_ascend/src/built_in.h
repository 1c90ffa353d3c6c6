// KERNEL defines one of CANN's own kernels, whose signature follows from its parameters' types.
#pragma once

#include "host_ascend/src/arithmetic.h"
#include "host_ascend/src/kernels.h"

namespace opgen::host_ascend {

using DataType = const ElementType *;
using CubeMathType = int8_t;  // The precision that a device may drop to.

// How each parameter type of the functions below arrives. A Number is an aclScalar.
template <typename T>
constexpr Kind KindOf() {
  if (std::is_same_v<T, Tensor>) return kTensor;
  if (std::is_same_v<T, TensorList>) return kTensorList;
  if (std::is_same_v<T, TensorList>) return kTensorList;
  if (std::is_same_v<T, Number>) return kScalar;
  if (std::is_same_v<T, Axes>) return kIntArray;
  if (std::is_same_v<T, DataType>) return kDataType;
  if (std::is_same_v<T, bool>) return kBool;
  return std::is_same_v<T, CubeMathType> ? kInt8 : kInt64;
}

template <typename T>
T Unpack(const Value &value) {
  if constexpr (KindOf<T>() == kTensor) {
    return *std::get<TensorPtr>(value);
  } else if constexpr (KindOf<T>() == kScalar) {
    return std::get<TypedScalar>(value).value;
  } else if constexpr (KindOf<T>() == kInt8) {
    return std::get<int64_t>(value);
  } else {
    return std::get<T>(value);
  }
}

template <typename... Types>
bool RegisterBuiltIn(const char *name, void (*function)(Types...)) {
  const HostFunction unpacking = [function](const Values &values) {
    auto next = values.begin();
    std::apply(function, std::tuple<Types...>{Unpack<Types>(*next++)...});
  };
  Register(name, {{{KindOf<Types>()}...}, /*is_built_in=*/true, /*is_composite=*/true, [unpacking](const Values &) {
                    return unpacking;
                  }});
  return true;
}

#define KERNEL(name, ...)                                                 \
  OPGEN_ACLNN_ENTRY(name)                                                 \
  static void name##OnHost(__VA_ARGS__);                                  \
  static const bool name##IsKnown = RegisterBuiltIn(#name, name##OnHost); \
  static void name##OnHost(__VA_ARGS__)

}  // namespace opgen::host_ascend
