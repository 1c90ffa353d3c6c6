// The adapter that runs an infer and a kernel of opgen/kernel.h on this runtime's values.
#include "table_op.h"

#include <utility>

#include "element_type.h"
#include "kernel/call.h"
#include "opgen/internal/table_func_impl.h"
#include "storage.h"
#include "value_cast.h"

namespace opgen::internal {
namespace {

using mindspore::ValuePtr;
using mindspore::ValuePtrList;
using mindspore::tensor::BaseTensor;
using mindspore::tensor::BaseTensorPtr;

// This runtime has one type of error, and names an op by its class.
template <typename Body>
auto Raising(const std::string &prefix, const Body &body) {
  try {
    return body();
  } catch (const OpError &error) {
    MS_LOG(EXCEPTION) << prefix << error.reason();
  }
}

Arguments InferOutputs(const OpTable &table, const mindspore::ops::InferInfoPtrList &inputs) {
  Arguments arguments;
  for (const auto &input : inputs) {
    arguments.push_back(ReadArgument(input->value(), /*with_storage=*/false));
  }
  return Raising("", [&] {  // OpRunner adds the class.
    Admit(table, DTypeFromId, &arguments);
    return Infer(table, arguments);
  });
}

void LaunchOn(const OpTable &table, Convention convention, const ValuePtrList &args) {
  size_t used = 0;
  const auto next = [&]() -> const ValuePtr & {
    Require(used < args.size(),
            "the kernel takes more than the " + std::to_string(used) + " values of its launch");
    return args[used++];
  };
  Arguments arguments;
  for (const ArgumentRow &row : table.arguments) {
    Argument argument = ReadArgument(next(), /*with_storage=*/true);
    const bool was_absent = convention == Convention::kAclnn && row.is_optional &&
                            row.type.is_sequence() && argument.items.empty();
    arguments.push_back(was_absent ? Argument() : std::move(argument));
  }
  Admit(table, DTypeFromId, &arguments);

  Arguments outputs;
  std::vector<BaseTensorPtr> tensors;
  for (const OutputRow &row : table.outputs) {
    const bool is_passed = row.overwrites < 0 || convention == Convention::kKernelMod;
    const std::vector<BaseTensorPtr> passed =
        is_passed ? TensorsIn(next()) : std::vector<BaseTensorPtr>();
    if (row.overwrites >= 0) {
      outputs.emplace_back();
      tensors.emplace_back();
      continue;
    }
    for (const BaseTensorPtr &tensor : passed) {
      outputs.push_back(ReadArgument(tensor, /*with_storage=*/true));
      outputs.back().bounds = DataDependentShape::Bounds(*tensor);
      tensors.push_back(tensor);
    }
  }
  Require(table.returns_sequence() || outputs.size() == table.outputs.size(),
          "expected a tensor for each output");
  Launch(table, std::move(arguments), outputs);
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (!outputs[i].bounds.empty()) {
      DataDependentShape::Settle(tensors[i].get(), outputs[i].shape);
    }
  }
}

}  // namespace

Argument ReadArgument(const ValuePtr &value, bool with_storage) {
  if (const auto tensor = value->cast<BaseTensorPtr>()) {
    Argument argument = Argument::Tensor(DTypeFromId(tensor->data_type()), tensor->shape());
    if (const auto view = tensor->storage_info()) {
      argument.strides = view->strides;
      argument.offset = static_cast<int64_t>(view->storage_offset);
    }
    argument.storage = with_storage ? MemoryOf(*tensor) : nullptr;
    return argument;
  }
  if (const auto tuple = value->cast<mindspore::ValueTuplePtr>()) {
    Arguments items;
    for (const ValuePtr &item : tuple->value()) {
      items.push_back(ReadArgument(item, with_storage));
    }
    return Argument::Sequence(std::move(items));
  }
  if (const auto text = value->cast<mindspore::StringImmPtr>()) {
    return Argument::Text(text->value());
  }
  return value->isa<mindspore::None>() ? Argument() : Argument::Number(ReadScalar(value));
}

Scalar ReadScalar(const ValuePtr &value) {
  if (As<mindspore::Scalar>(value, "a number")->isa<mindspore::FP32Imm>()) {
    return {double{mindspore::GetValue<float>(value)}};
  }
  if (const auto real = value->cast<mindspore::FP64ImmPtr>()) {
    return {real->value()};
  }
  if (value->isa<mindspore::BoolImm>()) {
    return {mindspore::GetValue<bool>(value)};
  }
  return {mindspore::GetValue<int64_t>(value)};
}

void LaunchTableKernel(const OpTable &table, Convention convention, const ValuePtrList &args) {
  Raising(table.class_name + std::string(": "),
          [&] { Naming(table, [&] { LaunchOn(table, convention, args); }); });
}

TableFuncImpl::TableFuncImpl(const OpTable &table) : table_(table) {
  if (table.kernel != nullptr) {
    RegisterTableKernel(table);
  }
}

TableFuncImpl::~TableFuncImpl() = default;

ShapeArray TableFuncImpl::InferShape(const mindspore::PrimitivePtr &,
                                     const mindspore::ops::InferInfoPtrList &inputs) const {
  ShapeArray shapes;
  for (const Argument &output : InferOutputs(table_, inputs)) {
    shapes.push_back(output.bounds.empty() ? output.shape : output.bounds);
  }
  return shapes;
}

std::vector<mindspore::TypeId> TableFuncImpl::InferType(
    const mindspore::PrimitivePtr &, const mindspore::ops::InferInfoPtrList &inputs) const {
  std::vector<mindspore::TypeId> types;
  for (const Argument &output : InferOutputs(table_, inputs)) {
    types.push_back(IdOf(output.dtype));
  }
  return types;
}

bool TableFuncImpl::GeneralInferRegistered() const { return true; }

}  // namespace opgen::internal
