// The definitions of ops, and what their infer functions are given.
#include "ops/op_def.h"

#include <utility>

#include "value_cast.h"

namespace opgen::internal {

template <typename Container>
OutOfLine<Container>::OutOfLine() = default;

template <typename Container>
OutOfLine<Container>::OutOfLine(std::initializer_list<typename Container::value_type> elements)
    : Container(elements) {}

template <typename Container>
OutOfLine<Container>::OutOfLine(Container elements) : Container(std::move(elements)) {}

template <typename Container>
OutOfLine<Container>::~OutOfLine() = default;

template struct OutOfLine<std::vector<mindspore::ops::OP_DTYPE>>;
template struct OutOfLine<std::vector<mindspore::ops::OpInputArg>>;
template struct OutOfLine<std::vector<mindspore::ops::OpOutputArg>>;
template struct OutOfLine<std::vector<mindspore::Signature>>;
template struct OutOfLine<std::unordered_map<std::string, size_t>>;

}  // namespace opgen::internal

namespace mindspore {

using opgen::internal::As;

Signature::Signature(std::string_view name, SignatureEnumRW rw, SignatureEnumKind kind,
                     ValuePtr default_value, SignatureEnumDType dtype)
    : name(name), rw(rw), kind(kind), default_value(std::move(default_value)), dtype(dtype) {}

Signature::~Signature() = default;

namespace ops {
namespace {

std::unordered_map<std::string, OpDefPtr> &OpDefs() {
  static std::unordered_map<std::string, OpDefPtr> op_defs;
  return op_defs;
}

}  // namespace

OpDefPtr GetOpDef(const std::string &op_name) {
  const auto found = OpDefs().find(op_name);
  return found == OpDefs().end() ? nullptr : found->second;
}

void AddOpDef(std::string_view op_name, OpDefPtr op_def) { OpDefs().emplace(op_name, op_def); }

OpDefRegHelper::OpDefRegHelper(std::string_view op_name, OpDefPtr op_def) {
  AddOpDef(op_name, op_def);
}

OpFuncImpl::~OpFuncImpl() = default;

ShapeArray OpFuncImpl::InferShape(const PrimitivePtr &, const InferInfoPtrList &) const {
  MS_LOG(EXCEPTION) << "InferShape is not implemented";
}

std::vector<TypeId> OpFuncImpl::InferType(const PrimitivePtr &, const InferInfoPtrList &) const {
  MS_LOG(EXCEPTION) << "InferType is not implemented";
}

InferInfo::InferInfo(ValuePtr value) : value_(std::move(value)) { MS_EXCEPTION_IF_NULL(value_); }

ShapeVector InferInfo::GetShape() const {
  return value_->isa<Scalar>() ? ShapeVector() : GetValue<tensor::BaseTensorPtr>(value_)->shape();
}

TypeId InferInfo::GetType() const {
  if (value_->isa<BoolImm>()) {
    return kNumberTypeBool;
  }
  if (value_->isa<Int64Imm>()) {
    return kNumberTypeInt64;
  }
  if (value_->isa<FP32Imm>()) {
    return kNumberTypeFloat32;
  }
  return GetValue<tensor::BaseTensorPtr>(value_)->data_type();
}

bool InferInfo::IsNone() const { return value_->isa<None>(); }
bool InferInfo::IsSequence() const { return value_->isa<ValueTuple>(); }

InferInfoPtrList InferInfo::GetSequenceElements() const {
  const ValueTuplePtr tuple = As<ValueTuple>(value_, "a tuple");
  InferInfoPtrList elements;
  for (const ValuePtr &element : tuple->value()) {
    elements.push_back(std::make_unique<InferInfo>(element));
  }
  return elements;
}

}  // namespace ops

}  // namespace mindspore
