// The one form in which every runtime hands its values to the core, and the core to an op's generated code.
#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "opgen/kernel.h"

namespace opgen::internal {

struct Argument {
  enum class Kind : uint8_t { kNone, kTensor, kNumber, kText, kSequence };

  static Argument Tensor(DType dtype, Dims shape) {
    Argument argument{Kind::kTensor, dtype};
    argument.shape = std::move(shape);
    return argument;
  }
  static Argument Number(Scalar number) { return {Kind::kNumber, {}, number}; }
  static Argument Text(std::string text) { return {Kind::kText, {}, {}, std::move(text)}; }
  static Argument Sequence(std::vector<Argument> items) { return {Kind::kSequence, {}, {}, {}, std::move(items)}; }

  bool is_none() const { return kind == Kind::kNone; }
  bool is_tensor() const { return kind == Kind::kTensor; }
  int64_t size() const { return Product(shape); }
  int64_t bytes() const { return size() * ElementSize(dtype); }
  // Null if it has no elements, as an empty view may start beyond its storage.
  char *first() const { return size() == 0 ? nullptr : static_cast<char *>(storage) + offset * ElementSize(dtype); }

  Kind kind = Kind::kNone;
  DType dtype = {};  // Of a tensor, or what a number stands for.
  Scalar number = {};
  std::string text = {};
  std::vector<Argument> items = {};

  mutable Dims shape = {};  // A kernel may shrink an output that has `bounds`.
  Dims bounds = {};         // Empty, or the inferred shape of an output whose size depends on the data.
  Dims strides = {};        // In elements, as is the offset. Empty for row-major order.
  int64_t offset = 0;
  void *storage = nullptr;
  const void *owner = nullptr;  // While there is no storage yet: what the tensors that will share one have in common.

  // What CANN is told of a tensor, if not what follows from its shape.
  Dims storage_shape = {};
  std::optional<int> format = {};

  // While a graph is compiled.
  bool is_unknown = false;        // A number's value, or how often a sequence's one item repeats.
  const Shape *traced = nullptr;  // What infer gets in place of `shape`.
};
using Arguments = std::vector<Argument>;

template <typename T, template <typename...> class Template>
inline constexpr bool kIsA = false;
template <typename... Types, template <typename...> class Template>
inline constexpr bool kIsA<Template<Types...>, Template> = true;

// The argument as the parameter type that the op's author sees. A tensor must be in row-major order by now.
template <typename T>
T Get(const Argument &argument) {
  if constexpr (kIsA<T, std::optional>) {
    return argument.is_none() ? T() : T(Get<typename T::value_type>(argument));
  } else if constexpr (kIsA<T, std::vector>) {
    T items;
    items.reserve(argument.items.size());
    for (const Argument &item : argument.items) items.push_back(Get<typename T::value_type>(item));
    return items;
  } else if constexpr (kIsA<T, TensorView>) {
    const Shrinkable shrinkable =
        argument.bounds.empty() ? Shrinkable() : Shrinkable{&argument.bounds, &argument.shape};
    return T(argument.dtype, argument.shape, argument.first(), shrinkable);
  } else if constexpr (std::is_same_v<T, TensorSpec>) {
    return {argument.dtype, argument.traced ? *argument.traced : Shape(argument.shape)};
  } else if constexpr (std::is_same_v<T, std::string>) {
    return argument.text;
  } else if constexpr (std::is_same_v<T, Scalar>) {
    return argument.number;
  } else if constexpr (std::is_same_v<T, DType>) {
    return argument.dtype;
  } else {
    return argument.number.As<T>();
  }
}

// The outputs of an op that returns a sequence.
inline std::vector<Output> GetOutputs(const Arguments &outputs) {
  std::vector<Output> views;
  for (const Argument &output : outputs) views.push_back(Get<Output>(output));
  return views;
}

// What an infer function returns, as a list.
inline std::vector<TensorSpec> ToSpecs(std::vector<TensorSpec> specs) { return specs; }
inline std::vector<TensorSpec> ToSpecs(const TensorSpec &spec) { return {spec}; }
template <typename... Specs>
std::vector<TensorSpec> ToSpecs(const std::tuple<Specs...> &specs) {
  return std::apply([](const auto &...spec) { return std::vector<TensorSpec>{spec...}; }, specs);
}

}  // namespace opgen::internal
