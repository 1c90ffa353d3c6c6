#include "examples/backward_lowering/lowering.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "ir/base_tensor.h"
#include "ops/op_def.h"
#include "runtime/pynative/op_function/pyboost_grad_functions.h"

namespace example {
namespace {

using mindspore::ValuePtr;
using mindspore::ValuePtrList;
using mindspore::ValueTuple;
using mindspore::ValueTuplePtr;

constexpr int64_t kNotATuple = -1;

bool IsRegistered(const Call &call) {
  return mindspore::runtime::PyBoostOpExecute::GetInstance().IsPyBoostOpRegistered(
      call.primitive->name());
}

Call WithOwnPrimitive(const Call &call) {
  return {std::make_shared<mindspore::Primitive>(*call.primitive), call.inputs};
}

bool IsConstant(const ValuePtr &value) {
  if (const auto tuple = value->cast<ValueTuplePtr>()) {
    return std::all_of(tuple->value().begin(), tuple->value().end(), IsConstant);
  }
  return !value->isa<mindspore::tensor::BaseTensor>();
}

const std::string &ArgumentName(const std::string &op, size_t position) {
  const mindspore::ops::OpDef *op_def = mindspore::ops::GetOpDef(op);
  if (op_def == nullptr || position >= op_def->args_.size()) {
    MS_LOG(EXCEPTION) << "no OpDef names argument " << position << " of " << op;
  }
  return op_def->args_[position].arg_name_;
}

std::set<size_t> AttributePositions(const std::string &op, const std::string &device,
                                    const AttributeTable &table) {
  if (table.count(device) != 0 && table.at(device).count(op) != 0) {
    return table.at(device).at(op);
  }
  std::set<size_t> positions;
  if (const mindspore::ops::OpDef *op_def = mindspore::ops::GetOpDef(op)) {
    for (size_t i = 0; i < op_def->args_.size(); ++i) {
      if (op_def->args_[i].as_init_arg_) {
        positions.insert(i);
      }
    }
  }
  return positions;
}

// Removes an attribute and gives its value.
ValuePtr TakeAttribute(const std::string &name, Call *call) {
  ValuePtr value = call->primitive->GetAttr(name);
  if (value == nullptr) {
    MS_LOG(EXCEPTION) << call->primitive->name() << " has no attribute " << name;
  }
  call->primitive->EraseAttr(name);
  return value;
}

void MoveConstantsToAttributes(const std::set<size_t> &positions, Call *call) {
  mindspore::Primitive &primitive = *call->primitive;
  ValuePtrList kept;
  std::vector<int64_t> moved;
  for (size_t i = 0; i < call->inputs.size(); ++i) {
    const ValuePtr &input = call->inputs[i];
    if (positions.count(i) != 0 && IsConstant(input) &&
        !primitive.HasAttr(ArgumentName(primitive.name(), i))) {
      primitive.AddAttr(ArgumentName(primitive.name(), i), input);
      moved.push_back(static_cast<int64_t>(i));
    } else {
      kept.push_back(input);
    }
  }
  if (!moved.empty()) {
    primitive.AddAttr(kMovedInputs, mindspore::MakeValue(moved));
    call->inputs = kept;
  }
}

void MoveAttributesToInputs(Call *call) {
  // The positions ascend, so each insertion lands where the input was.
  for (const int64_t position :
       mindspore::GetValue<std::vector<int64_t>>(TakeAttribute(kMovedInputs, call))) {
    const std::string &name = ArgumentName(call->primitive->name(), position);
    if (static_cast<size_t>(position) > call->inputs.size()) {
      MS_LOG(EXCEPTION) << call->primitive->name() << " has too few inputs to take back " << name;
    }
    call->inputs.insert(call->inputs.begin() + position, TakeAttribute(name, call));
  }
}

void FlattenTuples(Call *call) {
  ValuePtrList flat;
  std::vector<int64_t> sizes;
  for (const ValuePtr &input : call->inputs) {
    if (const auto tuple = input->cast<ValueTuplePtr>()) {
      flat.insert(flat.end(), tuple->value().begin(), tuple->value().end());
      sizes.push_back(static_cast<int64_t>(tuple->size()));
    } else {
      flat.push_back(input);
      sizes.push_back(kNotATuple);
    }
  }
  if (std::any_of(sizes.begin(), sizes.end(), [](int64_t size) { return size != kNotATuple; })) {
    call->primitive->AddAttr(kDynInputSizes, mindspore::MakeValue(sizes));
    call->inputs = flat;
  }
}

void RebuildTuples(Call *call) {
  const auto sizes = mindspore::GetValue<std::vector<int64_t>>(TakeAttribute(kDynInputSizes, call));
  const auto width = [](int64_t size) { return size < 0 ? 1 : size; };
  size_t total = 0;
  for (const int64_t size : sizes) {
    total += width(size);
  }
  if (total != call->inputs.size()) {
    MS_LOG(EXCEPTION) << call->primitive->name() << " has " << call->inputs.size()
                      << " inputs, but " << kDynInputSizes << " is " << sizes;
  }

  ValuePtrList nested;
  auto next = call->inputs.begin();
  for (const int64_t size : sizes) {
    nested.push_back(size < 0 ? *next
                              : std::make_shared<ValueTuple>(ValuePtrList(next, next + size)));
    next += width(size);
  }
  call->inputs = nested;
}

}  // namespace

Call Lower(const Call &call, const std::string &device, const AttributeTable &table) {
  if (IsRegistered(call)) {
    return call;
  }
  if (call.primitive->HasAttr(kMovedInputs) || call.primitive->HasAttr(kDynInputSizes)) {
    MS_LOG(EXCEPTION) << "this call of " << call.primitive->name() << " is lowered already";
  }
  Call lowered = WithOwnPrimitive(call);
  MoveConstantsToAttributes(AttributePositions(call.primitive->name(), device, table), &lowered);
  FlattenTuples(&lowered);
  return lowered;
}

Call Restore(const Call &call) {
  if (IsRegistered(call)) {
    return call;
  }
  Call restored = WithOwnPrimitive(call);
  if (restored.primitive->HasAttr(kDynInputSizes)) {
    RebuildTuples(&restored);
  }
  if (restored.primitive->HasAttr(kMovedInputs)) {
    MoveAttributesToInputs(&restored);
  }
  return restored;
}

}  // namespace example
