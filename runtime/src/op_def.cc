// The definitions of ops, and what their infer functions are given.
#include "ops/op_def.h"

#include <utility>

#include "value_cast.h"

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

OpInputArg::OpInputArg(std::string_view name, OP_DTYPE dtype, bool as_init_arg,
                       std::string_view handler, std::initializer_list<OP_DTYPE> casts,
                       bool is_optional)
    : arg_name_(name),
      arg_dtype_(dtype),
      as_init_arg_(as_init_arg),
      arg_handler_(handler),
      cast_dtype_(casts),
      is_optional_(is_optional) {}

OpInputArg::~OpInputArg() = default;

OpOutputArg::OpOutputArg(std::string_view name, OP_DTYPE dtype, int64_t inplace_input_index)
    : arg_name_(name), arg_dtype_(dtype), inplace_input_index_(inplace_input_index) {}

OpOutputArg::~OpOutputArg() = default;

OpDef::OpDef(std::string_view name, std::initializer_list<OpInputArg> args,
             std::initializer_list<OpOutputArg> returns,
             std::initializer_list<Signature> signatures, std::initializer_list<Index> indexes,
             OpFuncImpl &func_impl, bool enable_dispatch, bool is_view)
    : name_(name),
      args_(args),
      returns_(returns),
      signatures_(signatures),
      func_impl_(func_impl),
      enable_dispatch_(enable_dispatch),
      is_view_(is_view) {
  for (const Index &index : indexes) {
    indexes_.emplace(index.name, index.position);
  }
}

OpDef::~OpDef() = default;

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
  if (value_->isa<FP64Imm>()) {
    return kNumberTypeFloat64;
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
