#pragma once

#include <unistd.h>

#include "extension/mindspore/thread_pool.h"

namespace opgen::internal {

// Shows its own lifetime to MindSpore's profiler, as a CPU op of that name.
class ProfiledSpan {
 public:
  explicit ProfiledSpan(const char *name) : name_(name) {
    static const auto profiler = mindspore::profiler::Profiler::GetInstance("CPU");
    if (profiler == nullptr || !profiler->GetEnableFlag() || !profiler->GetOpTimeFlag()) return;
    KernelPool();  // The profiler looks the thread up in it, and crashes if it has not been started.
    recorder_ = profiler.get();
    recorder_->OpDataProducerBeginParallel(name_, getpid());
  }
  ProfiledSpan(const ProfiledSpan &) = delete;
  ~ProfiledSpan() {
    if (recorder_ != nullptr) recorder_->OpDataProducerEndParallel(name_);
  }

 private:
  const char *name_;
  mindspore::profiler::Profiler *recorder_ = nullptr;
};

}  // namespace opgen::internal
