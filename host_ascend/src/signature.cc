#include "host_ascend/src/signature.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "host_ascend/src/handles.h"

namespace opgen::host_ascend {
namespace {

// In the order of Kind.
constexpr const char *kNames[] = {"aclTensor",    "aclTensorList", "aclScalar",   "aclIntArray", "aclFloatArray",
                                  "aclBoolArray", "string",        "aclDataType", "bool",        "int8_t",
                                  "int16_t",      "int32_t",       "int64_t",     "uint8_t",     "uint16_t",
                                  "uint32_t",     "uint64_t",      "float",       "double"};

// Takes arguments from where the calling convention puts them. See the note on registers.
class Words {
 public:
  explicit Words(const Frame &frame) : frame_(frame) { va_copy(stack_, *frame.stack); }
  ~Words() { va_end(stack_); }

  template <typename T>
  T Next() {
    if constexpr (std::is_floating_point_v<T>) {
      return From<T>(frame_.floats, floats_used_);
    } else {
      return From<T>(frame_.integers, integers_used_);
    }
  }

 private:
  template <typename T, typename Register>
  T From(std::initializer_list<Register> registers, size_t &used) {
    T value;
    if (used < registers.size()) {
      std::memcpy(&value, registers.begin() + used++, sizeof value);
    } else {
      const uint64_t slot = va_arg(stack_, uint64_t);
      std::memcpy(&value, &slot, sizeof value);
    }
    return value;
  }

  const Frame &frame_;
  va_list stack_;
  size_t integers_used_ = 0, floats_used_ = 0;
};

// The operating system reads a path for us, and answers a bad address with an error instead of a signal.
bool IsReadable(const void *pointer) {
  return pointer != nullptr && (access(static_cast<const char *>(pointer), F_OK) == 0 || errno != EFAULT);
}

// MindSpore zeroes the two variables that receive the workspace's size and the executor.
template <typename T>
bool IsFreshVariable(const T *pointer) {
  return reinterpret_cast<uintptr_t>(pointer) % alignof(T) == 0 && IsReadable(pointer) && *pointer == T{};
}

std::optional<Value> ReadAbsent(const Parameter &parameter) {
  return parameter.is_optional ? std::optional<Value>(Value()) : std::nullopt;
}

template <typename T>
std::optional<Value> ReadHandle(Words &words, const Parameter &parameter) {
  void *handle = words.Next<void *>();
  if (handle == nullptr) return ReadAbsent(parameter);
  const std::optional<Object> object = Handles<Object>::Live().Find(handle);
  return object && std::holds_alternative<T>(object->value) ? std::optional(object->value) : std::nullopt;
}

std::optional<Value> ReadOne(Words &words, const Parameter &parameter) {
  switch (parameter.kind) {
    case kTensor:
      return ReadHandle<TensorPtr>(words, parameter);
    case kTensorList:
      return ReadHandle<TensorList>(words, parameter);
    case kScalar:
      return ReadHandle<TypedScalar>(words, parameter);
    case kIntArray:
      return ReadHandle<std::vector<int64_t>>(words, parameter);
    case kFloatArray:
      return ReadHandle<std::vector<float>>(words, parameter);
    case kBoolArray:
      return ReadHandle<std::vector<bool>>(words, parameter);
    case kInt64:
    case kUInt64: {
      void *word = words.Next<void *>();
      if (Handles<Object>::Live().Find(word)) return std::nullopt;
      return int64_t{reinterpret_cast<intptr_t>(word)};
    }
    case kInt8:
      return int64_t{words.Next<int8_t>()};
    case kInt16:
      return int64_t{words.Next<int16_t>()};
    case kInt32:
      return int64_t{words.Next<int32_t>()};
    case kUInt8:
      return int64_t{words.Next<uint8_t>()};
    case kUInt16:
      return int64_t{words.Next<uint16_t>()};
    case kUInt32:
      return int64_t{words.Next<uint32_t>()};
    case kBool: {
      const auto byte = words.Next<uint8_t>();
      return byte > 1 ? std::nullopt : std::optional<Value>(byte == 1);
    }
    case kFloat:
      return double{words.Next<float>()};
    case kDouble:
      return words.Next<double>();
    case kDataType: {
      constexpr int kUndefined = -1;
      const int acl_id = words.Next<int>();
      if (const ElementType *type = FindElementType(acl_id)) return type;
      return acl_id == kUndefined ? ReadAbsent(parameter) : std::nullopt;
    }
    case kString: {
      const auto *text = words.Next<const char *>();
      if (text == nullptr) return ReadAbsent(parameter);
      return IsReadable(text) ? std::optional<Value>(std::string(text)) : std::nullopt;
    }
  }
  return std::nullopt;
}

}  // namespace

Call Read(const Frame &frame, const Signature &signature) {
  Words words(frame);
  Call call;
  for (const Parameter &parameter : signature) {
    std::optional<Value> value = ReadOne(words, parameter);
    if (!value) {
      call.mismatch = "argument " + std::to_string(call.values.size() + 1) + " is no " + kNames[parameter.kind];
      return call;
    }
    call.values.push_back(*std::move(value));
  }
  call.workspace_size = words.Next<uint64_t *>();
  call.executor = words.Next<void **>();
  if (!IsFreshVariable(call.workspace_size) || !IsFreshVariable(call.executor)) {
    call.mismatch = "the call has another number of arguments";
  }
  return call;
}

std::string Describe(const Signature &signature) {
  std::string text;
  for (const Parameter &parameter : signature) text += (text.empty() ? "" : ", ") + std::string(kNames[parameter.kind]);
  return "(" + text + ")";
}

}  // namespace opgen::host_ascend
