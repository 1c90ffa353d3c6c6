#include "extension/src/eager.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

#include "extension/src/boxed_arguments.h"
#include "include/pynative/utils/pyboost/functions/auto_generate/functions.h"
#include "include/pynative/utils/pyboost/functions/auto_grad_guard.h"
#include "include/pynative/utils/pyboost/op_runner.h"
#include "include/pynative/utils/runtime/op_runner.h"
#include "opgen/internal/aclnn.h"
#include "utils/current_state.h"

namespace opgen::internal {
namespace {

namespace ms = mindspore;
namespace pyboost = ms::kernel::pyboost;
using ms::device::DeviceType;
using ms::tensor::TensorPtr;
using pyboost::PyBoostUtils;

// For a tensor on the CPU whose memory has been allocated.
char *DataOf(const TensorPtr &tensor) {
  if (tensor->DataSize() == 0) return nullptr;
  auto *storage = static_cast<char *>(tensor->device_address()->GetMutablePtr());
  return storage + tensor->storage_offset() * ElementSize(DTypeFromId(tensor->data_type()));
}

// MindSpore's own in-place copy cannot write to a strided tensor on the CPU.
void ScatterOnCpu(const TensorPtr &contiguous, const TensorPtr &strided) {
  const auto layout = strided->storage_info();
  const size_t width = ElementSize(DTypeFromId(strided->data_type()));
  const char *from = DataOf(contiguous);
  char *to = DataOf(strided);
  for (size_t i = 0, size = strided->DataSize(); i < size; ++i) {
    size_t place = 0;
    for (size_t axis = layout->shape.size(), rest = i; axis-- > 0; rest /= layout->shape[axis]) {
      place += rest % layout->shape[axis] * layout->strides[axis];
    }
    std::memcpy(to + place * width, from + i * width, width);
  }
}

void CopyBack(const TensorPtr &contiguous, const TensorPtr &strided) {
  if (contiguous->device_address()->GetDeviceType() == DeviceType::kCPU) {
    const auto scatter = [contiguous, strided] { ScatterOnCpu(contiguous, strided); };
    PyBoostUtils::DispatchRun(std::make_shared<ms::runtime::PyBoostDeviceTask>(scatter));
  } else {
    pyboost::inplace_copy(strided, contiguous, std::make_shared<ms::BoolImm>(false));
  }
}

// A kernel's arguments. Their memory exists only once the task runs, so `data` is filled in then.
class KernelCall {
 public:
  KernelCall(const Op &op, const ms::ValuePtrList &values)
      : op_(op),
        context_(ms::runtime::OpRunner::GetDeviceContext(DeviceType::kCPU)),
        inputs_(values) {
    std::vector<TensorSpec> specs = op.Infer(inputs_.arguments);
    results_.reserve(specs.size());
    for (size_t i = 0; i < specs.size(); ++i) {
      const TensorSpec &spec = results_.emplace_back(OutputFor(std::move(specs[i]))).spec;
      if (op.OverwrittenBy(i) >= 0) {
        outputs_.push_back(values[op.OverwrittenBy(i)]->cast<TensorPtr>());
      } else {
        PyBoostUtils::CreateOutputTensor(IdOf(spec.dtype), spec.shape, &new_outputs_);
        outputs_.push_back(new_outputs_.back());
      }
    }
    PyBoostUtils::PrepareOpInputs(context_, ms::CurrentStream::id(), inputs_.tensors);
    PyBoostUtils::PrepareOpOutputs(context_, ms::CurrentStream::id(), new_outputs_);
  }

  const Tensors &outputs() const { return outputs_; }

  void Launch() {
    PyBoostUtils::MallocOpInputs(context_, inputs_.tensors);
    PyBoostUtils::MallocOpOutputs(context_, new_outputs_);
    for (size_t i = 0; i < inputs_.tensors.size(); ++i) inputs_.tensor_arguments[i]->data = DataOf(inputs_.tensors[i]);
    for (size_t i = 0; i < outputs_.size(); ++i) results_[i].data = DataOf(outputs_[i]);
    op_.Launch(inputs_.arguments, results_);
  }

  bool depends_on_data() const {
    return std::any_of(results_.begin(), results_.end(), [](const Argument &it) { return !it.bounds.empty(); });
  }

  // After Launch: moves each output that the kernel has shrunk to a tensor of its size.
  void Trim() {
    for (size_t i = 0; i < outputs_.size(); ++i) {
      const TensorSpec &spec = results_[i].spec;
      if (spec.shape == outputs_[i]->shape()) continue;
      Tensors trimmed;
      PyBoostUtils::CreateOutputTensor(IdOf(spec.dtype), spec.shape, &trimmed);
      PyBoostUtils::PrepareOpOutputs(context_, ms::CurrentStream::id(), trimmed);
      PyBoostUtils::MallocOpOutputs(context_, trimmed);
      if (spec.size() > 0) std::memcpy(DataOf(trimmed[0]), results_[i].data, spec.size() * ElementSize(spec.dtype));
      outputs_[i] = trimmed[0];
    }
  }

 private:
  const Op &op_;
  const ms::device::DeviceContext *context_;
  BoxedArguments inputs_;
  Arguments results_;
  Tensors outputs_, new_outputs_;
};

// Stands contiguous copies in for strided tensors, and passes writes on to the originals.
class PlainTensors {
 public:
  enum class Need { kNothing, kContiguous, kContiguousFromStart };

  PlainTensors(const Op &op, const ms::ValuePtrList &values, Need need) : need_(need) {
    values_.reserve(values.size());
    for (size_t i = 0; i < values.size(); ++i) values_.push_back(Plain(values[i], op.Writes(i)));
  }

  const ms::ValuePtrList &values() const { return values_; }

  void WriteBack() const {
    for (const auto &[original, plain] : written_) {
      if (plain != original) CopyBack(plain, original);
      original->set_need_pipeline_sync(true);
      original->BumpVersion();  // So that autograd notices if it saved the old value.
    }
  }

 private:
  ms::ValuePtr Plain(const ms::ValuePtr &value, bool is_written) {
    if (const auto *sequence = value->cast_ptr<ms::ValueSequence>()) {
      ms::ValuePtrList items;
      for (const auto &item : sequence->value()) items.push_back(Plain(item, is_written));
      return std::make_shared<ms::ValueTuple>(std::move(items));
    }
    const auto tensor = value->cast<TensorPtr>();
    if (tensor == nullptr) return value;
    TensorPtr plain = tensor;
    if (need_ != Need::kNothing && !plain->is_contiguous()) plain = pyboost::contiguous(plain);
    if (need_ == Need::kContiguousFromStart && plain->storage_offset() != 0) plain = pyboost::copy(plain);
    if (is_written) written_.emplace_back(tensor, plain);
    return plain;
  }

  Need need_;
  ms::ValuePtrList values_;
  std::vector<std::pair<TensorPtr, TensorPtr>> written_;
};

Tensors RunKernel(const Op &op, const ms::ValuePtrList &values) {
  const PlainTensors plain(op, values, PlainTensors::Need::kContiguous);
  const auto call = std::make_shared<KernelCall>(op, plain.values());
  if (call->depends_on_data()) {  // The caller needs the shapes, so this cannot wait in the queue.
    ms::runtime::Pipeline::Get().WaitBackend();
    call->Launch();
    call->Trim();
  } else {
    PyBoostUtils::DispatchRun(std::make_shared<ms::runtime::PyBoostDeviceTask>([call] { call->Launch(); }));
  }
  plain.WriteBack();
  Tensors outputs = call->outputs();
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (op.OverwrittenBy(i) >= 0) outputs[i] = values[op.OverwrittenBy(i)]->cast<TensorPtr>();
  }
  return outputs;
}

}  // namespace

Tensors RunTable(const OpTable &table, DeviceType device, const ms::ValuePtrList &values) {
  if (device == DeviceType::kCPU && table.runs_kernel_on_cpu) return RunKernel(Op::Named(table.name), values);
  if (device == DeviceType::kAscend && table.aclnn.kernel != nullptr && aclnn_support != nullptr) {
    const Op &op = Op::Named(table.name);
    const PlainTensors plain(op, values, PlainTensors::Need::kNothing);
    Tensors outputs = aclnn_support->run(op, plain.values());
    plain.WriteBack();
    return outputs;
  }
  MS_LOG(EXCEPTION) << "For '" << table.name << "', the extension has no implementation for "
                    << ms::device::GetDeviceNameByType(device) << ". See the op's `dispatch` and the rule's `classes`.";
}

Tensors RunEagerly(const Op &op, const ms::ValuePtrList &values) {
  static std::mutex producer;  // The device's queue takes tasks from only one thread at a time.
  const std::lock_guard lock(producer);
  // Earlier ops that are still in the frontend's queue must reach the device's queue first.
  ms::runtime::Pipeline::Get().WaitFrontend();
  const DeviceType device = ms::DeviceManagerConf::GetInstance()->device_type();
  pyboost::OpRunStatus::Get().set_run_info(pyboost::OpStatus(true, device));
  const pyboost::RequireGradGuard no_grad(false);  // The Python side records the op as a whole.
  const Runner runner = op.RunnerFor(device);
  if (runner == nullptr) return RunTable(op.table(), device, values);
  const bool takes_strides = op.def().is_view_ || device == DeviceType::kAscend;
  const PlainTensors plain(op, values,
                           takes_strides ? PlainTensors::Need::kNothing : PlainTensors::Need::kContiguousFromStart);
  Tensors outputs = runner(plain.values());
  plain.WriteBack();
  return outputs;
}

}  // namespace opgen::internal
