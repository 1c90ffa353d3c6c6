// Values, primitives and log messages.
#include "ir/value.h"

#include <cstdio>
#include <stdexcept>
#include <utility>

#include "element_type.h"
#include "ir/base_tensor.h"
#include "ir/primitive.h"
#include "opgen/internal/arguments.h"
#include "value_cast.h"

namespace mindspore {
namespace {

using opgen::internal::As;
using tensor::BaseTensorPtr;

template <typename T>
ValuePtr MakeTuple(const std::vector<T> &values) {
  ValuePtrList elements;
  for (const T &value : values) {
    elements.push_back(opgen::internal::Box(value));
  }
  return std::make_shared<ValueTuple>(std::move(elements));
}

template <typename T>
struct Unbox;

template <>
struct Unbox<bool> {
  static bool From(const ValuePtr &value) { return As<BoolImm>(value, "a bool")->value(); }
};

template <>
struct Unbox<int64_t> {
  static int64_t From(const ValuePtr &value) { return As<Int64Imm>(value, "an int")->value(); }
};

template <>
struct Unbox<float> {
  static float From(const ValuePtr &value) { return As<FP32Imm>(value, "a float")->value(); }
};

template <>
struct Unbox<double> {
  static double From(const ValuePtr &value) { return As<FP64Imm>(value, "a double")->value(); }
};

template <>
struct Unbox<std::string> {
  static std::string From(const ValuePtr &value) { return As<StringImm>(value, "a str")->value(); }
};

template <>
struct Unbox<BaseTensorPtr> {
  static BaseTensorPtr From(const ValuePtr &value) {
    return As<tensor::BaseTensor>(value, "a tensor");
  }
};

template <typename T>
struct Unbox<std::vector<T>> {
  static std::vector<T> From(const ValuePtr &value) {
    const ValueTuplePtr tuple = As<ValueTuple>(value, "a tuple");
    std::vector<T> result;
    for (const ValuePtr &element : tuple->value()) {
      result.push_back(Unbox<T>::From(element));
    }
    return result;
  }
};

}  // namespace

LogStream &LogStream::operator<<(const char *text) {
  text_ += text;
  return *this;
}

LogStream &LogStream::operator<<(const std::string &text) {
  text_ += text;
  return *this;
}

LogStream &LogStream::operator<<(char character) {
  text_ += character;
  return *this;
}

LogStream &LogStream::operator<<(TypeId type) {
  if (const auto dtype = opgen::internal::FindDType(type)) {
    return *this << opgen::NameOf(*dtype);
  }
  return *this << "TypeId(" << static_cast<int>(type) << ')';
}

LogStream &LogStream::operator<<(const std::vector<int64_t> &values) {
  *this << '[';
  for (size_t i = 0; i < values.size(); ++i) {
    *this << (i == 0 ? "" : ", ") << values[i];
  }
  return *this << ']';
}

void log_sink::Throw::operator^(const LogStream &message) const {
  throw std::runtime_error(message.str());
}

void log_sink::Print::operator^(const LogStream &message) const {
  std::fprintf(stderr, "%s\n", message.str().c_str());
}

Value::~Value() = default;

const ValuePtr &None::Instance() {
  static const ValuePtr instance = std::make_shared<None>();
  return instance;
}

StringImm::StringImm(std::string value) : value_(std::move(value)) {}
ValueTuple::ValueTuple(ValuePtrList elements) : elements_(std::move(elements)) {}
ValueTuple::~ValueTuple() = default;

std::string None::ToString() const { return "None"; }
std::string BoolImm::ToString() const { return value_ ? "true" : "false"; }
std::string Int64Imm::ToString() const { return std::to_string(value_); }
std::string FP32Imm::ToString() const { return std::to_string(value_); }
std::string FP64Imm::ToString() const { return std::to_string(value_); }
std::string StringImm::ToString() const { return "'" + value_ + "'"; }

std::string ValueTuple::ToString() const {
  std::string text = "(";
  for (size_t i = 0; i < elements_.size(); ++i) {
    text += i == 0 ? "" : ", ";
    text += elements_[i] == nullptr ? "null" : elements_[i]->ToString();
  }
  return text + ")";
}

ValuePtr MakeValue(bool value) { return std::make_shared<BoolImm>(value); }
ValuePtr MakeValue(int64_t value) { return std::make_shared<Int64Imm>(value); }
ValuePtr MakeValue(float value) { return std::make_shared<FP32Imm>(value); }
ValuePtr MakeValue(double value) { return std::make_shared<FP64Imm>(value); }
ValuePtr MakeValue(const char *value) { return std::make_shared<StringImm>(value); }
ValuePtr MakeValue(const std::string &value) { return std::make_shared<StringImm>(value); }
ValuePtr MakeValue(const std::vector<bool> &values) { return MakeTuple(values); }
ValuePtr MakeValue(const std::vector<int64_t> &values) { return MakeTuple(values); }
ValuePtr MakeValue(const std::vector<uint8_t> &flags) {
  return MakeValue(std::vector<bool>(flags.begin(), flags.end()));
}
ValuePtr MakeValue(const std::vector<float> &values) { return MakeTuple(values); }

template <typename T>
T GetValue(const ValuePtr &value) {
  return Unbox<T>::From(value);
}

template bool GetValue(const ValuePtr &);
template int64_t GetValue(const ValuePtr &);
template float GetValue(const ValuePtr &);
template double GetValue(const ValuePtr &);
template std::string GetValue(const ValuePtr &);
template BaseTensorPtr GetValue(const ValuePtr &);
template std::vector<bool> GetValue(const ValuePtr &);
template std::vector<int64_t> GetValue(const ValuePtr &);
template std::vector<float> GetValue(const ValuePtr &);
template std::vector<std::string> GetValue(const ValuePtr &);
template std::vector<BaseTensorPtr> GetValue(const ValuePtr &);

Primitive::Primitive(const std::string &name)
    : name_(name), attrs_(std::make_unique<Attributes>()) {}

Primitive::Primitive(const Primitive &other)
    : Value(), name_(other.name_), attrs_(std::make_unique<Attributes>(other.attrs())) {}

Primitive::~Primitive() = default;

std::string Primitive::ToString() const { return name_; }

Primitive &Primitive::AddAttr(const std::string &name, const ValuePtr &value) {
  (*attrs_)[name] = value;
  return *this;
}

void Primitive::EraseAttr(const std::string &name) { attrs_->erase(name); }

bool Primitive::HasAttr(const std::string &name) const { return attrs_->count(name) != 0; }

ValuePtr Primitive::GetAttr(const std::string &name) const {
  const auto found = attrs_->find(name);
  return found == attrs_->end() ? nullptr : found->second;
}

}  // namespace mindspore

namespace opgen::internal {

mindspore::ValuePtr BoxTensors(const std::vector<mindspore::tensor::BaseTensorPtr> &tensors) {
  return mindspore::MakeTuple(tensors);
}

std::vector<mindspore::tensor::BaseTensorPtr> TensorsIn(const mindspore::ValuePtr &argument) {
  const auto tuple = std::dynamic_pointer_cast<mindspore::ValueTuple>(argument);
  std::vector<mindspore::tensor::BaseTensorPtr> tensors;
  for (const auto &value : tuple == nullptr ? mindspore::ValuePtrList{argument} : tuple->value()) {
    if (auto tensor = std::dynamic_pointer_cast<mindspore::tensor::BaseTensor>(value)) {
      tensors.push_back(std::move(tensor));
    }
  }
  return tensors;
}

mindspore::ValuePtrList ToList(std::initializer_list<mindspore::ValuePtr> arguments) {
  mindspore::ValuePtrList list(arguments);
  for (size_t i = 0; i < list.size(); ++i) {
    if (list[i] == nullptr) {
      MS_LOG(EXCEPTION) << "argument " << i << " is null";
    }
  }
  return list;
}

}  // namespace opgen::internal
