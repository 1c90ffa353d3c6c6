#include "extension/mindspore/eager/run.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "extension/mindspore/eager/arguments.h"
#include "extension/mindspore/eager/profiled_span.h"
#include "kernel/aliases.h"
#include "kernel/strides.h"
#include "opgen/internal/aclnn.h"

namespace opgen::internal {
namespace {

namespace ms = mindspore;
namespace pyboost = ms::kernel::pyboost;
using ms::device::DeviceType;
using ms::tensor::TensorPtr;
using pyboost::PyBoostUtils;

// For a tensor on the CPU whose memory has been allocated.
Argument Allocated(const TensorPtr &tensor) {
  Argument argument = Argument::Tensor(DTypeFromId(tensor->data_type()), tensor->shape());
  EagerArguments::FindStorage(*tensor, &argument);
  return argument;
}

void MarkWritten(const TensorPtr &tensor) {
  tensor->set_need_pipeline_sync(true);
  tensor->BumpVersion();  // So that autograd notices if it saved the old value.
}

// One call of the author's kernel function.
class KernelCall {
 public:
  KernelCall(const OpTable &table, const ms::ValuePtrList &values)
      : table_(table),
        context_(ms::runtime::OpRunner::GetDeviceContext(DeviceType::kCPU)),
        inputs_(table, values),
        results_(Infer(table, inputs_.arguments)),
        outputs_(MakeOutputs(table, values, results_)),
        new_outputs_(NewOutputs(table, outputs_)) {
    Naming(table, [&] { InputsToCopy(table.arguments, inputs_.arguments); });  // So that the call raises, not a read.
    PyBoostUtils::PrepareOpInputs(context_, ms::CurrentStream::id(), inputs_.tensors);
    PyBoostUtils::PrepareOpOutputs(context_, ms::CurrentStream::id(), new_outputs_);
    auto next = inputs_.tensors.begin();
    ForEachTensor(table.arguments, inputs_.arguments, [&](const ArgumentRow &row, auto &) {
      if (const TensorPtr &tensor = *next++; row.is_written) MarkWritten(tensor);
    });
  }

  const Tensors &outputs() const { return outputs_; }
  bool depends_on_data() const { return DependsOnData(results_); }

  void Run() {
    PyBoostUtils::MallocOpInputs(context_, inputs_.tensors);
    PyBoostUtils::MallocOpOutputs(context_, new_outputs_);
    inputs_.FindStorage();
    for (size_t i = 0; i < outputs_.size(); ++i) {
      if (table_.overwritten_by(i) < 0) EagerArguments::FindStorage(*outputs_[i], &results_[i]);
    }
    const ProfiledSpan span(table_.class_name);
    Raising(table_, [&] { Launch(table_, std::move(inputs_.arguments), results_); });
  }

  // After Run: moves each output that the kernel has shrunk to a tensor of its size.
  void Trim() {
    for (size_t i = 0; i < outputs_.size(); ++i) {
      if (results_[i].shape == outputs_[i]->shape()) continue;
      Tensors trimmed;
      PyBoostUtils::CreateOutputTensor(IdOf(results_[i].dtype), results_[i].shape, &trimmed);
      PyBoostUtils::PrepareOpOutputs(context_, ms::CurrentStream::id(), trimmed);
      PyBoostUtils::MallocOpOutputs(context_, trimmed);
      CopyElements(results_[i], Allocated(trimmed[0]));
      outputs_[i] = trimmed[0];
    }
  }

 private:
  const OpTable &table_;
  const ms::device::DeviceContext *context_;
  EagerArguments inputs_;
  Arguments results_;
  Tensors outputs_, new_outputs_;
};

Tensors RunKernel(const OpTable &table, const ms::ValuePtrList &values) {
  const auto call = std::make_shared<KernelCall>(table, values);
  if (!call->depends_on_data()) {
    PyBoostUtils::DispatchRun(std::make_shared<ms::runtime::PyBoostDeviceTask>([call] { call->Run(); }));
    return call->outputs();
  }
  release::WaitForQueuedKernels();  // The caller needs the shapes, so this cannot wait in the queue.
  call->Run();
  call->Trim();
  return call->outputs();
}

// What code that the core does not launch needs of a tensor's layout.
enum class Need { kNothing, kContiguous, kContiguousFromStart };

// Puts copies in the place of the tensors that such code cannot take, and passes writes on to the originals.
class PlainTensors {
 public:
  PlainTensors(const OpTable &table, const ms::ValuePtrList &values, Need need) : need_(need) {
    if (table.writes()) FindOverwritten(table, values);
    values_.reserve(values.size());
    for (size_t i = 0; i < values.size(); ++i) values_.push_back(Plain(values[i], table.arguments[i].is_written));
  }

  const ms::ValuePtrList &values() const { return values_; }

  void WriteBack() const {
    for (const auto &[original, plain] : written_) {
      if (plain != original) CopyBack(plain, original);
      MarkWritten(original);
    }
  }

 private:
  void FindOverwritten(const OpTable &table, const ms::ValuePtrList &values) {
    const EagerArguments read(table, values);
    const auto inputs = Naming(table, [&] { return InputsToCopy(table.arguments, read.arguments); });
    auto next = read.tensors.begin();
    ForEachTensor(table.arguments, read.arguments, [&](auto &, const Argument &argument) {
      const TensorPtr &tensor = *next++;
      if (std::count(inputs.begin(), inputs.end(), &argument) != 0) overwritten_.push_back(tensor);
    });
  }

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
    const bool is_overwritten = !is_written && std::count(overwritten_.begin(), overwritten_.end(), plain) != 0;
    if (is_overwritten || (need_ == Need::kContiguousFromStart && plain->storage_offset() != 0)) {
      plain = pyboost::copy(plain);
    }
    if (is_written) written_.emplace_back(tensor, plain);
    return plain;
  }

  static void CopyBack(const TensorPtr &plain, const TensorPtr &original) {
    if (plain->device_address()->GetDeviceType() != DeviceType::kCPU) {
      pyboost::inplace_copy(original, plain, std::make_shared<ms::BoolImm>(false));
      return;
    }
    // MindSpore's own in-place copy cannot write to a strided tensor on the CPU.
    const auto scatter = [plain, original] { CopyElements(Allocated(plain), Allocated(original)); };
    PyBoostUtils::DispatchRun(std::make_shared<ms::runtime::PyBoostDeviceTask>(scatter));
  }

  Need need_;
  ms::ValuePtrList values_;
  Tensors overwritten_;  // The inputs that share an element with a written tensor.
  std::vector<std::pair<TensorPtr, TensorPtr>> written_;
};

template <typename Run>
Tensors RunOnPlain(const OpTable &table, const ms::ValuePtrList &values, Need need, const Run &run) {
  const PlainTensors plain(table, values, need);
  Tensors outputs = run(plain.values());
  plain.WriteBack();
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (table.overwritten_by(i) >= 0) outputs[i] = values[table.overwritten_by(i)]->cast<TensorPtr>();
  }
  return outputs;
}

}  // namespace

Tensors RunTable(const OpTable &table, DeviceType device, const ms::ValuePtrList &values) {
  if (device == DeviceType::kCPU && table.runs_kernel_on_cpu) {
    return Raising(table, [&] { return RunKernel(table, values); });
  }
  if (device == DeviceType::kAscend && table.aclnn.kernel != nullptr && aclnn_support != nullptr) {
    const auto run = [&](const ms::ValuePtrList &plain) { return aclnn_support->run(table, plain); };
    const Need need = table.aclnn.takes_strides ? Need::kNothing : Need::kContiguous;
    return Raising(table, [&] { return RunOnPlain(table, values, need, run); });
  }
  MS_LOG(EXCEPTION) << "For '" << table.name << "', the extension has no implementation for "
                    << ms::device::GetDeviceNameByType(device) << ". See the op's `dispatch` and the rule's `classes`.";
}

int FindShared(const Tensors &written, const Tensors &read) {
  std::unordered_multimap<const void *, int> by_owner;
  for (size_t i = 0; i < written.size(); ++i) {
    if (written[i] != nullptr) by_owner.emplace(EagerArguments::OwnerOf(*written[i]), i);
  }
  for (const TensorPtr &tensor : read) {
    if (tensor == nullptr) continue;
    for (auto [it, end] = by_owner.equal_range(EagerArguments::OwnerOf(*tensor)); it != end; ++it) {
      const Argument target = EagerArguments::Unallocated(*written[it->second]);
      if (ShareAnElement(target, EagerArguments::Unallocated(*tensor))) return it->second;
    }
  }
  return -1;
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
  const Need need = op.table().is_view || device == DeviceType::kAscend ? Need::kNothing : Need::kContiguousFromStart;
  return Raising(op.table(), [&] { return RunOnPlain(op.table(), values, need, runner); });
}

}  // namespace opgen::internal
