// Stands in for MindSpore's values, abstracts and OpDefs. A value is only its text.
#pragma once

#include <pybind11/pybind11.h>

#include <map>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

namespace py = pybind11;

#define OPS_API
#define BACKEND_EXPORT
#define GVAR_DEF(type, name, value) inline const type name = value;
#define DISABLE_COPY_AND_ASSIGN(Class) Class(const Class &) = delete
#define MS_LOG(level) ::mindspore::Thrower() ^ std::ostringstream()
#define MS_EXCEPTION_IF_NULL(pointer) \
  if ((pointer) == nullptr) throw std::runtime_error(#pointer " is null")
#define REGISTER_PRIMITIVE_OP_DEF(name, definition)

namespace mindspore {

// What reached the stand-in, in order.
inline std::string events;
inline void Record(const std::string &event) { events += event + "\n"; }
inline std::string GilState() { return PyGILState_Check() != 0 ? "with the GIL" : "without the GIL"; }

struct Thrower {
  [[noreturn]] void operator^(const std::ostringstream &message) const { throw std::runtime_error(message.str()); }
};

struct Value : std::enable_shared_from_this<Value> {
  explicit Value(std::string text) : text(std::move(text)) {}
  virtual ~Value() = default;
  template <class T>
  bool isa() const {
    return dynamic_cast<const T *>(this) != nullptr;
  }
  template <class Ptr>
  Ptr cast() {
    return std::dynamic_pointer_cast<typename Ptr::element_type>(shared_from_this());
  }
  std::string text;
};
using ValuePtr = std::shared_ptr<Value>;
using ValuePtrList = std::vector<ValuePtr>;
using VectorRef = ValuePtrList;

inline std::string Describe(const ValuePtrList &values) {
  std::string text;
  for (const auto &value : values) {
    text += (text.empty() ? "" : ", ") + value->text;
  }
  return "(" + text + ")";
}

#define STAND_IN_VALUE(Name) \
  struct Name : Value {      \
    using Value::Value;      \
  };                         \
  using Name##Ptr = std::shared_ptr<Name>
STAND_IN_VALUE(None);
STAND_IN_VALUE(BaseTensor);
STAND_IN_VALUE(Int64Imm);
STAND_IN_VALUE(FP32Imm);
STAND_IN_VALUE(BoolImm);
STAND_IN_VALUE(StringImm);
STAND_IN_VALUE(Scalar);
inline const ValuePtr kNone = std::make_shared<None>("None");

struct ValueTuple : Value {
  using Value::Value;
  explicit ValueTuple(const ValuePtrList &elements) : Value(Describe(elements)), elements(elements) {}
  const ValuePtrList &value() const { return elements; }
  ValuePtrList elements;
};
using ValueTuplePtr = std::shared_ptr<ValueTuple>;
using ValueSequence = ValueTuple;
using ValueSequencePtr = ValueTuplePtr;

using TypePtr = ValuePtr;
using TypePtrList = ValuePtrList;
using Tuple = ValueTuple;
inline const TypePtr kTensorType = std::make_shared<Value>("tensor");

struct Primitive : Value {
  using Value::Value;
  const std::string &name() const { return text; }
};
using PrimitivePtr = std::shared_ptr<Primitive>;

struct AbstractBase : Value {
  using Value::Value;
  const AbstractBase *GetShape() const { return this; }
  bool IsDynamic() const { return text.find("dynamic") != std::string::npos; }
};
using AbstractBasePtr = std::shared_ptr<AbstractBase>;
using AbstractBasePtrList = std::vector<AbstractBasePtr>;

namespace abstract {
struct AbstractTensor : AbstractBase {
  using AbstractBase::AbstractBase;
};
struct AbstractTuple : AbstractBase {
  explicit AbstractTuple(const AbstractBasePtrList &elements)
      : AbstractBase(Describe({elements.begin(), elements.end()})) {}
};
using AbstractSequence = AbstractTuple;
}  // namespace abstract

struct ValueSimpleInfo {
  bool is_tuple_output_ = false;
};
using ValueSimpleInfoPtr = std::shared_ptr<ValueSimpleInfo>;
inline AbstractBasePtr TransformValueSimpleInfoToAbstract(const ValueSimpleInfo &info) {
  return std::make_shared<AbstractBase>(info.is_tuple_output_ ? "simple tuple" : "simple tensor");
}

enum class InputType { kOpOutput };
enum class SignatureEnumRW { kRWDefault, kRWWrite };
enum class SignatureEnumKind { kKindPositionalKeyword };
enum class SignatureEnumDType {
  kDType, kDType1, kDType2, kDType3, kDType4, kDType5, kDType6, kDType7, kDType8, kDType9, kDTypeEmptyDefaultValue,
};
struct Signature {
  Signature(const char *, SignatureEnumRW, SignatureEnumKind, std::nullptr_t, SignatureEnumDType) {}
};

namespace ops {
enum Dtype {
  DT_ANY, DT_BOOL, DT_FLOAT, DT_INT, DT_NUMBER, DT_STR, DT_TENSOR,
  DT_LIST_FLOAT, DT_TUPLE_BOOL, DT_TUPLE_INT, DT_TUPLE_TENSOR,
};
struct OpFuncImpl {};
struct OpDef {
  struct Input {
    const char *name;
    Dtype dtype;
    bool is_init_arg;
    const char *handler;
    std::vector<Dtype> casts;
    bool is_optional;
  };
  struct Output {
    const char *name;
    Dtype dtype;
    int inplace;
  };
  const char *name_;
  std::vector<Input> args_;
  std::vector<Output> returns_;
  std::vector<Signature> signatures_;
  std::vector<std::pair<const char *, int>> indexes_;
  OpFuncImpl &func_impl_;
  bool enable_dispatch_;
  bool is_view_;
};
inline void AddOpDef(const char *, OpDef *) {}
}  // namespace ops

}  // namespace mindspore
