// What generated PyBoost classes share.
#pragma once

#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "include/pynative/utils/pyboost/op_register.h"
#include "include/pynative/utils/pyboost/op_runner.h"
#include "opgen/internal/op.h"

namespace opgen::internal {

// Runs the author's kernel function on the CPU.
Tensors RunKernel(const Op &op, const mindspore::ValuePtrList &values);

template <typename Class, typename Creators>
std::shared_ptr<Class> CreateOp(const Creators &creators, mindspore::device::DeviceType device, uint32_t stream_id) {
  const auto found = creators.find(device);
  if (found == creators.end()) {
    MS_LOG(EXCEPTION) << "The extension has no " << mindspore::device::GetDeviceNameByType(device) << " class for "
                      << Class::op_name() << ". See the op's `dispatch` and the rule's `classes`.";
  }
  auto op = found->second();
  op->set_stream_id(stream_id);
  return op;
}

// A value that the binding has already checked, as a parameter of `Call`.
template <typename T>
T FromValue(const mindspore::ValuePtr &value) {
  if constexpr (kIsA<T, std::optional>) {
    return value->isa<mindspore::None>() ? T() : T(value->cast<typename T::value_type>());
  } else {
    return value->cast<T>();
  }
}

inline mindspore::ValuePtr ToValue(const mindspore::ValuePtr &value) { return value; }
template <typename T>
mindspore::ValuePtr ToValue(const std::optional<T> &value) {
  return value ? mindspore::ValuePtr(*value) : mindspore::kNone;
}

template <typename... Parameters>
mindspore::ValuePtrList ToValues(const Parameters &...parameters) {
  return {ToValue(parameters)...};
}

// A parameter of `Call` as the plain value that aclnn and view functions take.
template <typename T>
T Unbox(const mindspore::ValuePtr &value) {
  if constexpr (kIsA<T, std::vector>) {
    return mindspore::kernel::pyboost::ConvertValueTupleToVector<typename T::value_type>(
        value->cast<mindspore::ValueTuplePtr>());
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<T>(mindspore::GetValue<int64_t>(value));
  } else {
    return mindspore::GetValue<T>(value);
  }
}

// An absent sequence is an empty one.
template <typename T, typename Pointer>
auto Unbox(const std::optional<Pointer> &value) {
  if constexpr (kIsA<T, std::vector>) {
    return value ? Unbox<T>(*value) : T();
  } else {
    return value ? std::optional<T>(Unbox<T>(*value)) : std::nullopt;
  }
}

// What `Call` returns, as a list.
inline Tensors ToTensors(Tensors tensors) { return tensors; }
inline Tensors ToTensors(const mindspore::tensor::TensorPtr &tensor) { return {tensor}; }
template <typename... Pointers>
Tensors ToTensors(const std::tuple<Pointers...> &tensors) {
  return std::apply([](const auto &...tensor) { return Tensors{tensor...}; }, tensors);
}

}  // namespace opgen::internal
