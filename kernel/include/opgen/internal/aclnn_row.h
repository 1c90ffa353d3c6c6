// What an op passes to its aclnn kernel, as its generated table has it. kernel/aclnn_call.h gives it a meaning.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "opgen/internal/argument.h"

namespace opgen::internal {

// The C type of a parameter. Those up to kString are pointers, and null for None.
enum class AclType : uint8_t {
  kTensor,
  kTensorList,
  kScalar,
  kIntArray,
  kFloatArray,
  kBoolArray,
  kString,
  kDataType,
  kBool,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUInt8,
  kUInt16,
  kUInt32,
  kUInt64,
  kFloat,
  kDouble,
};

struct AclnnValue {
  enum class Origin : uint8_t { kNull, kArgument, kOutput, kComputed, kCubeMathType };

  Origin origin = Origin::kNull;
  int index = -1;
  Argument (*compute)(const Arguments &arguments) = nullptr;  // A constant, or a function of the author's.
};

struct AclnnParameter {
  const char *name;
  AclType type;
  AclnnValue value;
  AclnnValue otherwise = {};  // For None.
};

// A parameter's value once CANN has made its handle.
struct AclWord {
  const void *pointer = nullptr;
  Scalar number = {};

  template <typename T>
  T As() const {
    if constexpr (std::is_pointer_v<T>) {
      return pointer;
    } else {
      return number.As<T>();
    }
  }
};

// Calls <kernel>GetWorkspaceSize with exactly the types that it declares.
template <typename... Types>
class TypedCall {
 public:
  static int Plan(void *function, const AclWord *words, uint64_t *workspace_size, void **executor) {
    return Call(reinterpret_cast<Function>(function), words, workspace_size, executor,
                std::index_sequence_for<Types...>());
  }

 private:
  using Function = int (*)(Types..., uint64_t *, void **);

  template <size_t... kIndexes>
  static int Call(Function function, const AclWord *words, uint64_t *workspace_size, void **executor,
                  std::index_sequence<kIndexes...>) {
    return function(words[kIndexes].template As<Types>()..., workspace_size, executor);
  }
};

// For a function of the author's, to which a tensor is its shape.
inline std::optional<Dims> ShapeIfAny(const Argument &tensor) {
  return tensor.is_none() ? std::nullopt : std::optional(tensor.shape);
}

template <typename T>
Argument ToArgument(const T &value) {
  if constexpr (kIsA<T, std::vector>) {
    Arguments items;
    for (const typename T::value_type item : value) items.push_back(ToArgument(item));
    return Argument::Sequence(std::move(items));
  } else if constexpr (std::is_same_v<T, std::string>) {
    return Argument::Text(value);
  } else if constexpr (std::is_same_v<T, bool>) {
    return Argument::Number({value});
  } else {
    return Argument::Number({std::conditional_t<std::is_floating_point_v<T>, double, int64_t>(value)});
  }
}

}  // namespace opgen::internal
