// Launches an op's aclnn kernel in eager mode, through the same queues as a built-in op's.
#include <mutex>

#include "extension/ascend/executor.h"
#include "extension/src/boxed_arguments.h"
#include "include/pynative/utils/pyboost/op_runner.h"
#include "include/pynative/utils/runtime/op_runner.h"
#include "kernel/ascend/aclnn/pyboost_impl/aclnn_utils.h"
#include "opgen/internal/aclnn.h"
#include "utils/current_state.h"

namespace opgen::internal {
namespace {

namespace ms = mindspore;
using ms::kernel::pyboost::PyBoostUtils;
using ms::runtime::ProfilerEvent;
using ms::runtime::ProfilerModule;
using ms::runtime::ProfilerRecorder;
using ms::tensor::TensorPtr;

std::shared_ptr<Executor> ExecutorFor(const OpTable &table, const Operands<TensorPtr> &operands) {
  constexpr size_t kCapacity = 1024;
  static std::mutex mutex;
  static auto &caches = *new std::unordered_map<const OpTable *, ExecutorCache>;  // CANN is gone by exit.
  const std::lock_guard lock(mutex);
  auto found = caches.find(&table);
  if (found == caches.end()) found = caches.try_emplace(&table, table.aclnn.kernel, kCapacity).first;
  return found->second.For(operands);
}

class EagerLaunch {
 public:
  EagerLaunch(const OpTable &table, const ms::device::DeviceContext *context, size_t stream, BoxedArguments &&boxed,
              const Tensors &outputs)
      : table_(table),
        context_(context),
        stream_(stream),
        operands_(OperandsOf(table, boxed.arguments, boxed.tensors, outputs)),
        inputs_(std::move(boxed.tensors)) {
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (i >= table.outputs.size() || table.outputs[i].overwrites < 0) new_outputs_.push_back(outputs[i]);
    }
    PyBoostUtils::PrepareOpInputs(context, stream, inputs_);
    PyBoostUtils::PrepareOpOutputs(context, stream, new_outputs_);
  }

  // On the backend's thread, which hands the kernel on to the launching one.
  std::shared_ptr<Executor> operator()() const {
    PyBoostUtils::MallocOpInputs(context_, inputs_);
    PyBoostUtils::MallocOpOutputs(context_, new_outputs_);
    static const bool is_dry_run = ms::common::IsCompileSimulation();
    if (is_dry_run) return nullptr;

    const auto &resources = context_->device_res_manager_;
    resources->UseStreamResInCurrentThread(stream_);
    const auto executor = ExecutorFor(table_, operands_);
    const ProfilerRecorder recorder(ProfilerModule::kPynative, ProfilerEvent::kPyBoostLaunchAclnn, executor->kernel());
    std::optional<ms::kernel::pyboost::MemBlock> workspace;  // Stream order keeps it safe once it is freed.
    if (executor->workspace_size() != 0) workspace.emplace(context_, executor->workspace_size(), stream_);
    ms::runtime::OpExecutor::DispatchLaunchTask([context = context_, executor, addresses = AddressesOf(operands_),
                                                 workspace = workspace ? workspace->ptr_ : nullptr,
                                                 stream = resources->GetStream(stream_)] {
      const ProfilerRecorder recorder(ProfilerModule::kPynative, ProfilerEvent::kPyNativeLaunchTask,
                                      executor->kernel());
      context->device_res_manager_->BindDeviceToCurrentThread(false);
      executor->Run(addresses, workspace, stream);
    });
    if (!ms::runtime::RuntimeConf::GetInstance()->launch_blocking()) {
      ms::runtime::DeviceAddressUtils::ProcessCrossStreamAddress(executor->kernel(), context_, stream_, inputs_,
                                                                 new_outputs_);
    } else if (!acl::AscendStreamMng::GetInstance().SyncAllStreams()) {
      MS_LOG(EXCEPTION) << executor->kernel() << " failed on the device.";
    }
    return executor;
  }

  void Queue() && { PyBoostUtils::DispatchRun(std::make_shared<ms::runtime::PyBoostDeviceTask>(std::move(*this))); }

  std::shared_ptr<Executor> RunAndWait() const {
    ms::runtime::Pipeline::Get().WaitForward();
    const auto executor = (*this)();
    if (executor == nullptr)
      MS_LOG(EXCEPTION) << "For '" << table_.name << "', a dry run cannot know the output's shape.";
    ms::runtime::Pipeline::Get().launch_stage()->Wait();
    if (!acl::AscendStreamMng::GetInstance().SyncStream(stream_)) {
      MS_LOG(EXCEPTION) << executor->kernel() << " failed on the device.";
    }
    return executor;
  }

 private:
  const OpTable &table_;
  const ms::device::DeviceContext *context_;
  size_t stream_;
  Operands<TensorPtr> operands_;
  Tensors inputs_, new_outputs_;
};

Tensors RunAclnn(const Op &op, const ms::ValuePtrList &values) {
  BoxedArguments boxed(values);
  std::vector<TensorSpec> specs = op.Infer(boxed.arguments);
  Tensors outputs;
  std::vector<size_t> bounded;
  for (size_t i = 0; i < specs.size(); ++i) {
    if (op.OverwrittenBy(i) >= 0) {
      outputs.push_back(values[op.OverwrittenBy(i)]->cast<TensorPtr>());
      continue;
    }
    const Argument output = OutputFor(std::move(specs[i]));
    if (!output.bounds.empty()) bounded.push_back(i);
    PyBoostUtils::CreateOutputTensor(IdOf(output.spec.dtype), output.spec.shape, &outputs);
  }
  const auto *context = ms::runtime::OpRunner::GetDeviceContext(ms::device::DeviceType::kAscend);
  EagerLaunch launch(op.table(), context, ms::CurrentStream::id(), std::move(boxed), outputs);
  if (bounded.empty()) {
    std::move(launch).Queue();
  } else {
    const auto executor = launch.RunAndWait();
    for (const size_t i : bounded) outputs[i]->set_shape(executor->ShapeOf(op.table(), i));
  }
  return outputs;
}

}  // namespace

void LaunchAclnn(const OpTable &table, ms::kernel::pyboost::OpRunner &runner, const ms::ValuePtrList &values) {
  Tensors outputs = runner.outputs();
  for (size_t i = 0; i < table.outputs.size(); ++i) {
    if (table.outputs[i].overwrites >= 0) outputs.at(i) = values.at(table.outputs[i].overwrites)->cast<TensorPtr>();
  }
  runner.set_outputs(outputs);
  EagerLaunch(table, runner.device_context(), runner.stream_id(), BoxedArguments(values), outputs).Queue();
}

}  // namespace opgen::internal
