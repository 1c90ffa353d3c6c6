// Launches an op's aclnn kernel in eager mode, through the same queues as a built-in op's.
#include <cstring>
#include <mutex>

#include "extension/mindspore/ascend/cann.h"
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

std::shared_ptr<AclnnExecutor> ExecutorFor(const AclnnCall &call) {
  static std::mutex mutex;
  static auto &kernels = *new std::unordered_map<const OpTable *, AclnnKernel>;  // CANN is gone by exit.
  const std::lock_guard lock(mutex);
  auto found = kernels.find(&call.table());
  if (found == kernels.end()) found = kernels.try_emplace(&call.table(), kCann, call.table(), ExecutorCapacity()).first;
  return Plan(&found->second, call);
}

AclnnContext ContextOf(const ms::ValuePtrList &values) {
  return {CubeMathType, [&values](size_t argument, void *elements) {
            ms::runtime::Pipeline::Get().WaitForward();
            const TensorPtr host = values[argument]->cast<TensorPtr>()->cpu();
            std::memcpy(elements, host->data_c(), host->DataSize() * ElementSize(DTypeFromId(host->data_type())));
          }};
}

class EagerLaunch {
 public:
  EagerLaunch(const OpTable &table, const ms::ValuePtrList &values, EagerArguments &&read, Arguments results,
              const Tensors &outputs)
      : context_(ms::runtime::OpRunner::GetDeviceContext(ms::device::DeviceType::kAscend)),
        stream_(ms::CurrentStream::id()),
        call_(std::make_shared<AclnnCall>(table, std::move(read.arguments), std::move(results), ContextOf(values))),
        inputs_(std::move(read.tensors)),
        new_outputs_(NewOutputs(table, outputs)) {
    PyBoostUtils::PrepareOpInputs(context_, stream_, inputs_);
    PyBoostUtils::PrepareOpOutputs(context_, stream_, new_outputs_);
  }

  // On the backend's thread, which hands the kernel on to the launching one.
  std::shared_ptr<AclnnExecutor> operator()() const {
    PyBoostUtils::MallocOpInputs(context_, inputs_);
    PyBoostUtils::MallocOpOutputs(context_, new_outputs_);
    static const bool is_dry_run = ms::common::IsCompileSimulation();
    if (is_dry_run) return nullptr;

    FindStorage();
    const auto &resources = context_->device_res_manager_;
    resources->UseStreamResInCurrentThread(stream_);
    const std::string kernel = call_->table().aclnn.kernel;
    const ProfilerRecorder recorder(ProfilerModule::kPynative, ProfilerEvent::kPyBoostLaunchAclnn, kernel);
    const auto executor = Raising(call_->table(), [&] { return ExecutorFor(*call_); });
    std::optional<ms::kernel::pyboost::MemBlock> workspace;  // Stream order keeps it safe once it is freed.
    if (executor->workspace_size() != 0) workspace.emplace(context_, executor->workspace_size(), stream_);
    ms::runtime::OpExecutor::DispatchLaunchTask([context = context_, call = call_, executor,
                                                 workspace = workspace ? workspace->ptr_ : nullptr,
                                                 stream = resources->GetStream(stream_)] {
      const ProfilerRecorder recorder(ProfilerModule::kPynative, ProfilerEvent::kPyNativeLaunchTask,
                                      call->table().aclnn.kernel);
      context->device_res_manager_->BindDeviceToCurrentThread(false);
      Raising(call->table(), [&] { executor->Run(*call, workspace, stream); });
    });
    if (!ms::runtime::RuntimeConf::GetInstance()->launch_blocking()) {
      ms::runtime::DeviceAddressUtils::ProcessCrossStreamAddress(kernel, context_, stream_, inputs_, new_outputs_);
    } else if (!acl::AscendStreamMng::GetInstance().SyncAllStreams()) {
      MS_LOG(EXCEPTION) << kernel << " failed on the device.";
    }
    return executor;
  }

  void Queue() && { PyBoostUtils::DispatchRun(std::make_shared<ms::runtime::PyBoostDeviceTask>(std::move(*this))); }

  // Waits for the kernel, and gives their shapes to the outputs whose size depends on the data.
  void RunAndSettle(const Tensors &outputs) const {
    const OpTable &table = call_->table();
    ms::runtime::Pipeline::Get().WaitForward();
    const auto executor = (*this)();
    if (executor == nullptr)
      MS_LOG(EXCEPTION) << "For '" << table.name << "', a dry run cannot know the output's shape.";
    ms::runtime::Pipeline::Get().launch_stage()->Wait();
    if (!acl::AscendStreamMng::GetInstance().SyncStream(stream_)) {
      MS_LOG(EXCEPTION) << table.aclnn.kernel << " failed on the device.";
    }
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (!call_->outputs()[i].bounds.empty()) outputs[i]->set_shape(executor->ShapeOf(*call_, i));
    }
  }

 private:
  void FindStorage() const {
    const auto find = [](const TensorPtr &tensor, Argument *argument) {
      EagerArguments::FindStorage(*tensor, argument);
      Describe(*tensor, tensor->storage_info(), /*is_flat=*/true, argument);
    };
    auto input = inputs_.begin();
    ForEachTensor(call_->table().arguments, call_->arguments(), [&](auto &, Argument &it) { find(*input++, &it); });
    auto output = new_outputs_.begin();
    for (size_t i = 0; i < call_->outputs().size(); ++i) {
      if (call_->table().overwritten_by(i) < 0) find(*output++, &call_->outputs()[i]);
    }
  }

  const ms::device::DeviceContext *context_;
  size_t stream_;
  std::shared_ptr<AclnnCall> call_;
  Tensors inputs_, new_outputs_;
};

Tensors RunAclnn(const OpTable &table, const ms::ValuePtrList &values) {
  EagerArguments read(table, values);
  Arguments results = Infer(table, read.arguments);
  const bool depends_on_data = DependsOnData(results);
  const Tensors outputs = MakeOutputs(table, values, results);
  EagerLaunch launch(table, values, std::move(read), std::move(results), outputs);
  depends_on_data ? launch.RunAndSettle(outputs) : std::move(launch).Queue();
  return outputs;
}

}  // namespace

void LaunchAclnn(const OpTable &table, ms::kernel::pyboost::OpRunner &runner, const ms::ValuePtrList &values) {
  Tensors outputs = runner.outputs();
  Arguments results;
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (table.overwritten_by(i) >= 0) outputs[i] = values.at(table.overwritten_by(i))->cast<TensorPtr>();
    results.push_back(Argument::Tensor(DTypeFromId(outputs[i]->data_type()), outputs[i]->shape()));
  }
  runner.set_outputs(outputs);
  EagerLaunch(table, values, EagerArguments(table, values), std::move(results), outputs).Queue();
}

}  // namespace opgen::internal
