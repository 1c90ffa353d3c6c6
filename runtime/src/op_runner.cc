// An op's work before its task runs: inferring and preparing its outputs.
#include "kernel/common/pyboost/op_runner.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "op_defs.h"
#include "opgen/tensor.h"
#include "ops/op_def.h"
#include "storage.h"
#include "value_cast.h"

namespace mindspore {

using opgen::internal::DataDependentShape;
using opgen::internal::TensorsIn;

namespace kernel::pyboost {
namespace {

std::vector<BaseTensorPtr> InferTensors(const PrimitivePtr &primitive, const ValuePtrList &inputs) {
  const ops::OpDef *op_def = ops::GetOpDef(primitive->name());
  if (op_def == nullptr) {
    MS_LOG(EXCEPTION) << "no OpDef is registered";
  }
  if (inputs.size() != op_def->args_.size()) {
    MS_LOG(EXCEPTION) << "expected " << op_def->args_.size() << " arguments, got " << inputs.size();
  }
  const ops::InferInfoPtrList infos =
      ops::InferInfo(std::make_shared<ValueTuple>(inputs)).GetSequenceElements();
  const ShapeArray shapes = op_def->func_impl_.InferShape(primitive, infos);
  const std::vector<TypeId> types = op_def->func_impl_.InferType(primitive, infos);
  if (shapes.size() != types.size()) {
    MS_LOG(EXCEPTION) << "inferred " << shapes.size() << " shapes but " << types.size() << " types";
  }
  if (!opgen::internal::ReturnsSequence(*op_def) && shapes.size() != op_def->returns_.size()) {
    MS_LOG(EXCEPTION) << "inferred " << shapes.size() << " outputs, but the op declares "
                      << op_def->returns_.size();
  }
  std::vector<BaseTensorPtr> tensors;
  for (size_t i = 0; i < shapes.size(); ++i) {
    tensors.push_back(DataDependentShape::MakeOutput(types[i], shapes[i]));
  }
  return tensors;
}

ValueSimpleInfoPtr Summarize(const std::vector<BaseTensorPtr> &outputs) {
  auto info = std::make_shared<ValueSimpleInfo>();
  info->size_ = outputs.size();
  for (const BaseTensorPtr &output : outputs) {
    MS_EXCEPTION_IF_NULL(output);
    info->shape_vector_.push_back(output->shape());
  }
  return info;
}

}  // namespace

OpRunner::OpRunner(PrimitivePtr primitive, const DeviceContext *device_context)
    : primitive_(std::move(primitive)), device_context_(device_context) {}

OpRunner::~OpRunner() = default;

std::shared_ptr<OpRunner> OpRunner::get_op() { return shared_from_this(); }
void OpRunner::set_primitive(const PrimitivePtr &primitive) { primitive_ = primitive; }
void OpRunner::set_outputs(const std::vector<BaseTensorPtr> &outputs) { outputs_ = outputs; }

const BaseTensorPtr &OpRunner::output(size_t index) const {
  if (index >= outputs_.size()) {
    MS_LOG(EXCEPTION) << primitive_->name() << " has no output " << index;
  }
  return outputs_[index];
}

void OpRunner::Infer(const ValuePtrList &inputs) {
  MS_EXCEPTION_IF_NULL(primitive_);
  if (!outputs_.empty()) {
    MS_LOG(EXCEPTION) << primitive_->name() << ": an op object serves one call; create another";
  }
  try {
    outputs_ = InferTensors(primitive_, inputs);
  } catch (const std::runtime_error &error) {
    MS_LOG(EXCEPTION) << primitive_->name() << ": " << error.what();
  }
  output_value_simple_info_ = Summarize(outputs_);
}

void OpRunner::CreateOutputSimpleInfoForView() {
  const bool awaits_shape = std::any_of(outputs_.begin(), outputs_.end(), [](const auto &output) {
    return output != nullptr && !DataDependentShape::Bounds(*output).empty();
  });
  if (awaits_shape) {
    opgen::Synchronize();
  }
  if (awaits_shape || output_value_simple_info_ == nullptr) {
    output_value_simple_info_ = Summarize(outputs_);
  }
}

void PyBoostUtils::RequireAddresses(const ValuePtrList &inputs) {
  for (const ValuePtr &input : inputs) {
    for (const BaseTensorPtr &tensor : TensorsIn(input)) {
      opgen::internal::StorageOf(*tensor);
    }
  }
}

void PyBoostUtils::RequireMemory(const ValuePtrList &inputs) {
  for (const ValuePtr &input : inputs) {
    for (const BaseTensorPtr &tensor : TensorsIn(input)) {
      opgen::internal::MemoryOf(*tensor);
    }
  }
}

void PyBoostUtils::PrepareOpOutputs(const DeviceContext *, size_t,
                                    const std::vector<BaseTensorPtr> &outputs) {
  for (const BaseTensorPtr &output : outputs) {
    MS_EXCEPTION_IF_NULL(output);
    if (output->device_address() == nullptr) {  // An in-place output has its input's.
      opgen::internal::AttachStorage(output.get());
    }
  }
}

void PyBoostUtils::CreateOutputTensor(const DeviceContext *device_context,
                                      const BaseTensorPtr &input,
                                      const TensorStorageInfoPtr &storage_info,
                                      std::vector<BaseTensorPtr> *outputs) {
  CreateOutputTensor(device_context, input, TensorStorageInfoPtrList{storage_info}, outputs);
}

void PyBoostUtils::CreateOutputTensor(const DeviceContext *, const BaseTensorPtr &input,
                                      const TensorStorageInfoPtrList &storage_infos,
                                      std::vector<BaseTensorPtr> *outputs) {
  MS_EXCEPTION_IF_NULL(input);
  MS_EXCEPTION_IF_NULL(outputs);
  if (!outputs->empty()) {
    MS_LOG(EXCEPTION) << "an op object serves one call; create another";
  }
  for (const TensorStorageInfoPtr &storage_info : storage_infos) {
    outputs->push_back(opgen::internal::MakeView(*input, storage_info));
  }
}

}  // namespace kernel::pyboost
}  // namespace mindspore
