// The form in which eager mode, graph inference and graph execution all hand arguments to generated adapters.
#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "opgen/kernel.h"

namespace opgen::internal {

// The op's YAML says which members count.
struct Argument {
  bool is_none = false;
  bool is_unknown = false;  // While a graph is compiled: the scalar's value, or how often the one item repeats.
  Scalar scalar;
  std::string text;
  mutable TensorSpec spec{};  // A kernel may shrink an output that has `bounds`.
  void *data = nullptr;
  std::vector<Argument> items;
  Shape bounds;  // Empty, or the inferred shape of an output whose size depends on the data.
};
using Arguments = std::vector<Argument>;

inline bool DependsOnData(const Shape &inferred) {
  for (int64_t extent : inferred) {
    if (IsBound(extent)) return true;
  }
  return false;
}

// An output without its memory. Its `spec` is what to allocate, and after the kernel has run, the result's.
inline Argument OutputFor(TensorSpec inferred) {
  Argument output;
  if (DependsOnData(inferred.shape)) output.bounds = inferred.shape;
  output.spec = std::move(inferred);
  for (int64_t &extent : output.spec.shape) {
    extent = RoomFor(extent);
    Require(extent >= 0, "the infer function gave a shape with a negative extent");
  }
  return output;
}

// `type_id` is a mindspore::TypeId. Throws TypeError if DType has no such member. Each runtime defines it.
DType DTypeFromId(int64_t type_id);

template <typename T, template <typename...> class Template>
inline constexpr bool kIsA = false;
template <typename... Types, template <typename...> class Template>
inline constexpr bool kIsA<Template<Types...>, Template> = true;

// The argument as the parameter type that the op's author sees.
template <typename T>
T Get(const Argument &argument) {
  if constexpr (kIsA<T, std::optional>) {
    return argument.is_none ? T() : T(Get<typename T::value_type>(argument));
  } else if constexpr (kIsA<T, std::vector>) {
    T items;
    items.reserve(argument.items.size());
    for (const Argument &item : argument.items) items.push_back(Get<typename T::value_type>(item));
    return items;
  } else if constexpr (kIsA<T, TensorView>) {
    if (argument.bounds.empty()) return T(argument.spec, argument.data);
    return T(argument.spec, argument.data, {&argument.bounds, &argument.spec.shape});
  } else if constexpr (std::is_same_v<T, TensorSpec>) {
    return argument.spec;
  } else if constexpr (std::is_same_v<T, std::string>) {
    return argument.text;
  } else if constexpr (std::is_same_v<T, Scalar>) {
    return argument.scalar;
  } else if constexpr (std::is_same_v<T, DType>) {
    return DTypeFromId(argument.scalar.As<int64_t>());
  } else {
    return argument.scalar.As<T>();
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
