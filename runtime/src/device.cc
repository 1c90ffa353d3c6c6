// The simulated devices and the queue of their tasks.
#include <exception>
#include <mutex>
#include <utility>

#include "kernel/common/pyboost/pyboost_utils.h"
#include "opgen/internal/device_map.h"
#include "opgen/tensor.h"
#include "storage.h"
#include "utils/ms_context.h"

namespace {

using mindspore::runtime::PyBoostDeviceTask;
using opgen::internal::kDeviceCount;
using opgen::internal::Storage;

constexpr const char *kDeviceNames[kDeviceCount] = {"Ascend", "GPU", "CPU"};

// Tasks run as late as possible, so that code which wrongly assumes they have run fails here as it
// might on a device. The lock is recursive because a task may dispatch, allocate and synchronize.
class TaskQueue {
 public:
  static TaskQueue &Instance() {
    static TaskQueue queue;
    return queue;
  }

  void Push(std::shared_ptr<PyBoostDeviceTask> task) {
    const std::lock_guard lock(mutex_);
    pending_.push_back(std::move(task));
    if (pending_.size() >= kMaxPending && !running_) {
      RunPending();
    }
  }

  void Allocate(const std::shared_ptr<Storage> &storage) {
    const std::lock_guard lock(mutex_);
    if (!storage->allocated()) {
      storage->Allocate();
      if (running_) {
        allocated_by_task_.push_back(storage);
      }
    }
  }

  void Synchronize() {
    const std::lock_guard lock(mutex_);
    if (running_) {
      return;  // Called by a task, so every earlier one has run.
    }
    RunPending();
    if (first_error_ != nullptr) {
      std::rethrow_exception(std::exchange(first_error_, nullptr));
    }
  }

 private:
  // A pending task keeps its tensors alive, so their number needs a bound.
  static constexpr size_t kMaxPending = 1024;

  void RunPending() {
    running_ = true;
    for (size_t i = 0; i < pending_.size(); ++i) {
      const std::shared_ptr<PyBoostDeviceTask> task = std::move(pending_[i]);
      Run(task.get());
    }
    pending_.clear();
    running_ = false;
  }

  void Run(PyBoostDeviceTask *task) {
    try {
      task->Run();
    } catch (...) {
      if (first_error_ == nullptr) {
        first_error_ = std::current_exception();
      }
      // Otherwise the task's outputs would read as zeros.
      for (const std::shared_ptr<Storage> &storage : allocated_by_task_) {
        storage->Release();
      }
    }
    allocated_by_task_.clear();
  }

  std::recursive_mutex mutex_;
  std::vector<std::shared_ptr<PyBoostDeviceTask>> pending_;
  std::vector<std::shared_ptr<Storage>> allocated_by_task_;
  std::exception_ptr first_error_;
  bool running_ = false;
};

constexpr mindspore::device::DeviceResManager kResManager;
thread_local uint32_t current_stream_id = mindspore::kDefaultStreamIndex;

}  // namespace

namespace opgen {

void Synchronize() { TaskQueue::Instance().Synchronize(); }

int internal::DeviceIndex(const std::string &device) {
  int index = 0;
  while (index < kDeviceCount && device != kDeviceNames[index]) {
    ++index;
  }
  return index;
}

int internal::RequireDeviceIndex(const std::string &device) {
  const int index = DeviceIndex(device);
  if (index == kDeviceCount) {
    MS_LOG(EXCEPTION) << "unknown device '" << device << "'; expected Ascend, GPU or CPU";
  }
  return index;
}

}  // namespace opgen

namespace mindspore {

MsContext *MsContext::GetInstance() {
  static MsContext context;
  return &context;
}

bool device::DeviceResManager::SyncAllStreams() const {
  opgen::Synchronize();
  return true;
}

device::DeviceContext::DeviceContext(const std::string &device_name)
    : device_res_manager_(&kResManager), key_{device_name} {}

namespace runtime {

DeviceContext *OpRunner::GetDeviceContext(const std::string &device_name) {
  static DeviceContext contexts[kDeviceCount] = {DeviceContext(kDeviceNames[0]),
                                                 DeviceContext(kDeviceNames[1]),
                                                 DeviceContext(kDeviceNames[2])};
  return &contexts[opgen::internal::RequireDeviceIndex(device_name)];
}

PyBoostDeviceTask::PyBoostDeviceTask(opgen::internal::Callable<void> body)
    : body_(std::move(body)) {}
PyBoostDeviceTask::~PyBoostDeviceTask() = default;
void PyBoostDeviceTask::Run() { body_(); }

}  // namespace runtime

namespace kernel::pyboost {

uint32_t PyBoostUtils::cur_stream_id() { return current_stream_id; }
void PyBoostUtils::set_cur_stream_id(uint32_t stream_id) { current_stream_id = stream_id; }

void PyBoostUtils::DispatchRun(const std::shared_ptr<PyBoostDeviceTask> &task) {
  MS_EXCEPTION_IF_NULL(task);
  TaskQueue::Instance().Push(task);
}

void PyBoostUtils::MallocOpOutputs(const DeviceContext *,
                                   const std::vector<BaseTensorPtr> &outputs) {
  for (const BaseTensorPtr &output : outputs) {
    MS_EXCEPTION_IF_NULL(output);
    TaskQueue::Instance().Allocate(opgen::internal::StorageOf(*output));
  }
}

}  // namespace kernel::pyboost
}  // namespace mindspore
