#include "kernel/aclnn_call.h"

#include <algorithm>
#include <limits>

#include "kernel/errors.h"

namespace opgen::internal {
namespace {

using Origin = AclnnValue::Origin;

const Argument kNone;

bool IsArray(AclType type) { return AclType::kIntArray <= type && type <= AclType::kBoolArray; }
bool IsNumber(AclType type) { return type >= AclType::kBool; }

template <typename T>
bool IsWithin(int64_t number) {
  return number < 0 ? number >= static_cast<int64_t>(std::numeric_limits<T>::min())
                    : static_cast<uint64_t>(number) <= static_cast<uint64_t>(std::numeric_limits<T>::max());
}

bool Fits(AclType type, const Scalar &number) {
  // From kInt8 on, in the order of AclType.
  constexpr bool (*kIsWithin[])(int64_t) = {IsWithin<int8_t>,   IsWithin<int16_t>, IsWithin<int32_t>,
                                            IsWithin<int64_t>,  IsWithin<uint8_t>, IsWithin<uint16_t>,
                                            IsWithin<uint32_t>, IsWithin<uint64_t>};
  if (type < AclType::kInt8 || type > AclType::kUInt64) return true;
  return kIsWithin[static_cast<int>(type) - static_cast<int>(AclType::kInt8)](number.As<int64_t>());
}

template <typename T>
Argument Fetch(const AclnnContext &context, size_t argument, int64_t size) {
  std::vector<T> elements(size);
  if (size > 0) context.fetch(argument, elements.data());
  return ToArgument(elements);
}

template <typename T>
void Append(std::string *key, const T &value) {
  key->append(reinterpret_cast<const char *>(&value), sizeof value);
}

void Append(std::string *key, const Dims &dims) {
  Append(key, dims.size());
  key->append(reinterpret_cast<const char *>(dims.data()), dims.size() * sizeof(int64_t));
}

void Append(std::string *key, const Argument &operand) {
  Append(key, operand.kind);
  Append(key, operand.dtype);
  if (operand.is_tensor()) {
    Append(key, operand.shape);
    Append(key, operand.strides);
    Append(key, operand.storage_shape);
    Append(key, operand.offset);
    Append(key, operand.format.value_or(-1));
  } else if (operand.kind == Argument::Kind::kNumber) {
    Append(key, operand.number.value.index());
    std::visit([key](auto number) { Append(key, number); }, operand.number.value);
  } else {
    Append(key, operand.text.size() + operand.items.size());
    key->append(operand.text);
    for (const Argument &item : operand.items) Append(key, item);
  }
}

}  // namespace

AclnnCall::AclnnCall(const OpTable &table, Arguments arguments, Arguments outputs, const AclnnContext &context)
    : table_(table), arguments_(std::move(arguments)), outputs_(Argument::Sequence(std::move(outputs))) {
  Naming(table, [&] {
    if (const char *name = table.aclnn.impossible) Require(false, std::string("aclnn has no type for '") + name + "'");
    operands_.reserve(table.aclnn.parameters.size());
    for (const AclnnParameter &parameter : table.aclnn.parameters) {
      const Argument *value = Find(parameter.value, context);
      operands_.push_back(Convert(parameter, value->is_none() ? Find(parameter.otherwise, context) : value, context));
    }
  });
}

const Argument *AclnnCall::Find(const AclnnValue &value, const AclnnContext &context) {
  switch (value.origin) {
    case Origin::kArgument:
      return &arguments_[value.index];
    case Origin::kOutput:
      return table_.returns_sequence() ? &outputs_ : &outputs_.items[value.index];
    case Origin::kComputed:
      return &made_.emplace_back(value.compute(arguments_));
    case Origin::kCubeMathType:
      return &made_.emplace_back(ToArgument(context.cube_math_type()));
    default:
      return &kNone;
  }
}

const Argument *AclnnCall::Convert(const AclnnParameter &parameter, const Argument *value,
                                   const AclnnContext &context) {
  const auto refuse = [&](const std::string &what, const char *remedy) {
    throw std::invalid_argument(std::string(table_.aclnn.kernel) + " cannot take " + what + " for " + parameter.name +
                                remedy);
  };
  if (IsNumber(parameter.type)) {
    if (value->is_none()) refuse("None", ". The aclnn table can say what stands for it, with `or`");
    if (!Fits(parameter.type, value->number)) refuse(std::to_string(value->number.As<int64_t>()), "");
  } else if (parameter.type == AclType::kDataType && value->is_tensor()) {
    return &made_.emplace_back(Argument{Argument::Kind::kNumber, value->dtype});
  } else if (IsArray(parameter.type) && value->kind == Argument::Kind::kNumber) {
    return &made_.emplace_back(Argument::Sequence({*value}));
  } else if (IsArray(parameter.type) && value->is_tensor()) {
    Dispatch<int32_t, int64_t>(value->dtype, [&](auto zero) {
      made_.push_back(Fetch<decltype(zero)>(context, value - arguments_.data(), value->size()));
    });
    return &made_.back();
  }
  return value;
}

// A generated kernel numbers its inputs and then its outputs, with each tensor of a list and each aclScalar on its own.
// Its attributes stand between the two, and have no index. So an array before the first attribute may be either.
bool AclnnCall::HasKnownIndexes() const {
  if (table_.writes()) return false;  // A tensor that is both an input and an output has two.
  bool is_in_doubt = false, has_attribute = false, has_output = false;
  for (size_t i = 0; i < operands_.size(); ++i) {
    const AclnnParameter &parameter = table_.aclnn.parameters[i];
    const Argument &operand = *operands_[i];
    if (parameter.type == AclType::kTensor || parameter.type == AclType::kTensorList) {
      const bool is_empty = !operand.is_tensor() && operand.items.empty();
      if (is_in_doubt && !is_empty) return false;
      is_in_doubt |= is_empty && (parameter.type == AclType::kTensorList || has_attribute || has_output);
      has_output |= parameter.value.origin == Origin::kOutput;
    } else if (IsArray(parameter.type)) {
      is_in_doubt |= !has_attribute;
    } else if (parameter.type != AclType::kScalar) {
      has_attribute = true;
    }
  }
  return true;
}

std::string AclnnCall::Key() const {
  std::string key;
  key.reserve(256);
  for (const Argument *operand : operands_) Append(&key, *operand);
  return key;
}

bool FetchesElements(const OpTable &table) {
  const auto is_tensor = [&](const AclnnValue &value) {
    return value.origin == Origin::kArgument && table.arguments[value.index].type.element == Element::kTensor;
  };
  return std::any_of(table.aclnn.parameters.begin(), table.aclnn.parameters.end(), [&](const AclnnParameter &it) {
    return IsArray(it.type) && (is_tensor(it.value) || is_tensor(it.otherwise));
  });
}

}  // namespace opgen::internal
