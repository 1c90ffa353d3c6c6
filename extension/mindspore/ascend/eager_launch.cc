// Launches an op's aclnn kernel in eager mode, through the same queues as a built-in op's.
#include <mutex>

#include "extension/mindspore/ascend/executor.h"
#include "extension/mindspore/eager/arguments.h"
#include "opgen/internal/aclnn.h"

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
  EagerLaunch(const OpTable &table, const ms::device::DeviceContext *context, size_t stream, EagerArguments &&boxed,
              const Tensors &outputs)
      : table_(table),
        context_(context),
        stream_(stream),
        operands_(OperandsOf(table, boxed.arguments, boxed.tensors, outputs)),
        inputs_(std::move(boxed.tensors)),
        new_outputs_(NewOutputs(table, outputs)) {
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

Tensors RunAclnn(const OpTable &table, const ms::ValuePtrList &values) {
  EagerArguments boxed(table, values);
  const Arguments results = Infer(table, boxed.arguments);
  const Tensors outputs = MakeOutputs(table, values, results);
  const auto *context = ms::runtime::OpRunner::GetDeviceContext(ms::device::DeviceType::kAscend);
  EagerLaunch launch(table, context, ms::CurrentStream::id(), std::move(boxed), outputs);
  if (!DependsOnData(results)) {
    std::move(launch).Queue();
  } else {
    const auto executor = launch.RunAndWait();
    for (size_t i = 0; i < results.size(); ++i) {
      if (!results[i].bounds.empty()) outputs[i]->set_shape(executor->ShapeOf(table, i));
    }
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
  EagerLaunch(table, runner.device_context(), runner.stream_id(), EagerArguments(table, values), outputs).Queue();
}

}  // namespace opgen::internal
