// Converting an op's inputs: to another element type, to a dense layout, or to Call's parameters.
#include "kernel/common/pyboost/pyboost_utils.h"
#include "opgen/host_kernel.h"
#include "runtime/pynative/op_function/value_converter.h"
#include "value_cast.h"

namespace mindspore {
namespace {

using kernel::pyboost::PyBoostUtils;
using opgen::internal::As;
using tensor::BaseTensorPtr;

// A contiguous copy with elements of `type`. It is a task like any other, so that it sees the
// writes that were dispatched before it and none of those after.
BaseTensorPtr Copy(const BaseTensorPtr &source, TypeId type, const std::string &device_target) {
  const DeviceContext *device = runtime::OpRunner::GetDeviceContext(device_target);
  const auto copy = std::make_shared<tensor::BaseTensor>(type, source->shape());
  PyBoostUtils::PrepareOpOutputs(device, PyBoostUtils::cur_stream_id(), {copy});
  PyBoostUtils::DispatchRun(std::make_shared<runtime::PyBoostDeviceTask>([device, source, copy] {
    PyBoostUtils::MallocOpOutputs(device, {copy});
    const opgen::Elements from(source);
    opgen::Elements to(copy);
    for (int64_t i = 0; i < to.size(); ++i) {
      to.Set(i, from[i]);
    }
  }));
  return copy;
}

template <typename Ptr>
std::optional<Ptr> UnlessNone(const ValuePtr &input, Ptr (*convert)(const ValuePtr &)) {
  if (input != nullptr && input->isa<None>()) {
    return std::nullopt;
  }
  return convert(input);
}

}  // namespace

namespace kernel::pyboost {

BaseTensorPtr PyBoostUtils::CastTensor(const BaseTensorPtr &tensor, TypeId type,
                                       const std::string &device_target) {
  MS_EXCEPTION_IF_NULL(tensor);
  return tensor->data_type() == type ? tensor : Copy(tensor, type, device_target);
}

std::optional<BaseTensorPtr> PyBoostUtils::CastTensor(const std::optional<BaseTensorPtr> &tensor,
                                                      TypeId type,
                                                      const std::string &device_target) {
  if (!tensor.has_value()) {
    return std::nullopt;
  }
  return CastTensor(*tensor, type, device_target);
}

std::vector<BaseTensorPtr> PyBoostUtils::CastTensor(const std::vector<BaseTensorPtr> &tensors,
                                                    TypeId type, const std::string &device_target) {
  return CastTensor(tensors, std::vector<TypeId>(tensors.size(), type), device_target);
}

std::vector<BaseTensorPtr> PyBoostUtils::CastTensor(const std::vector<BaseTensorPtr> &tensors,
                                                    const std::vector<TypeId> &types,
                                                    const std::string &device_target) {
  if (tensors.size() != types.size()) {
    MS_LOG(EXCEPTION) << "cannot cast " << tensors.size() << " tensors to " << types.size()
                      << " types";
  }
  std::vector<BaseTensorPtr> result;
  for (size_t i = 0; i < tensors.size(); ++i) {
    result.push_back(CastTensor(tensors[i], types[i], device_target));
  }
  return result;
}

ValueTuplePtr PyBoostUtils::ConvertTensorVectorToTuple(const std::vector<BaseTensorPtr> &tensors) {
  return std::make_shared<ValueTuple>(ValuePtrList(tensors.begin(), tensors.end()));
}

}  // namespace kernel::pyboost

namespace runtime {

BoolImmPtr ValueConverter::ToBool(const ValuePtr &input) { return As<BoolImm>(input, "a bool"); }

Int64ImmPtr ValueConverter::ToInt(const ValuePtr &input) { return As<Int64Imm>(input, "an int"); }

FP32ImmPtr ValueConverter::ToFloat(const ValuePtr &input) { return As<FP32Imm>(input, "a float"); }

ScalarPtr ValueConverter::ToScalar(const ValuePtr &input) { return As<Scalar>(input, "a number"); }

StringImmPtr ValueConverter::ToString(const ValuePtr &input) {
  return As<StringImm>(input, "a str");
}

BaseTensorPtr ValueConverter::ToTensor(const ValuePtr &input) {
  return As<tensor::BaseTensor>(input, "a tensor");
}

ValueTuplePtr ValueConverter::ToValueTuple(const ValuePtr &input) {
  return As<ValueTuple>(input, "a tuple");
}

std::optional<BoolImmPtr> ValueConverter::ToBoolOptional(const ValuePtr &input) {
  return UnlessNone(input, ToBool);
}

std::optional<Int64ImmPtr> ValueConverter::ToIntOptional(const ValuePtr &input) {
  return UnlessNone(input, ToInt);
}

std::optional<FP32ImmPtr> ValueConverter::ToFloatOptional(const ValuePtr &input) {
  return UnlessNone(input, ToFloat);
}

std::optional<ScalarPtr> ValueConverter::ToScalarOptional(const ValuePtr &input) {
  return UnlessNone(input, ToScalar);
}

std::optional<StringImmPtr> ValueConverter::ToStringOptional(const ValuePtr &input) {
  return UnlessNone(input, ToString);
}

std::optional<BaseTensorPtr> ValueConverter::ToTensorOptional(const ValuePtr &input) {
  return UnlessNone(input, ToTensor);
}

std::optional<ValueTuplePtr> ValueConverter::ToValueTupleOptional(const ValuePtr &input) {
  return UnlessNone(input, ToValueTuple);
}

BaseTensorPtr ValueConverter::ContiguousTensorValue(const std::string &device_target,
                                                    const BaseTensorPtr &tensor) {
  MS_EXCEPTION_IF_NULL(tensor);
  return tensor->is_contiguous() ? tensor : Copy(tensor, tensor->data_type(), device_target);
}

ValueTuplePtr ValueConverter::ContiguousTensorValue(const std::string &device_target,
                                                    const ValueTuplePtr &tuple) {
  MS_EXCEPTION_IF_NULL(tuple);
  ValuePtrList elements = tuple->value();
  for (ValuePtr &element : elements) {
    if (const auto tensor = std::dynamic_pointer_cast<tensor::BaseTensor>(element)) {
      element = ContiguousTensorValue(device_target, tensor);
    }
  }
  return std::make_shared<ValueTuple>(elements);
}

}  // namespace runtime
}  // namespace mindspore
