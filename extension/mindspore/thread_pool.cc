// Runs opgen::ParallelFor on the threads that MindSpore's own CPU kernels use.
#include "extension/mindspore/thread_pool.h"

#include <dlfcn.h>

#include <algorithm>
#include <exception>
#include <mutex>

#include "opgen/kernel.h"

namespace opgen::internal {

mindspore::ThreadPool *KernelPool() {
  static const auto get = reinterpret_cast<mindspore::ActorThreadPool *(*)()>(
      dlsym(dlopen(release::kCpuPlugin, RTLD_LAZY | RTLD_NOLOAD), release::kThreadPoolSymbol));
  if (get == nullptr)
    throw std::runtime_error("MindSpore has not loaded its CPU kernels, whose threads ParallelFor uses");
  return get();
}

namespace {

void RunOnKernelPool(int64_t count, int64_t grain, RangeFunction function, const void *body) {
  static thread_local bool is_nested = false;  // A worker that waited for the pool would wait for itself.
  if (is_nested) return function(body, 0, count);

  mindspore::ThreadPool *pool = KernelPool();
  const int64_t ranges = std::clamp<int64_t>(pool->GetKernelThreadNum(), 1, count / grain);
  const auto start_of = [&](int64_t range) { return count / ranges * range + std::min(range, count % ranges); };
  std::mutex mutex;
  std::exception_ptr error;
  const auto run_range = [&](void *, int range, float, float) {
    is_nested = true;
    try {
      function(body, start_of(range), start_of(range + 1));
    } catch (...) {
      const std::lock_guard lock(mutex);
      error = std::current_exception();
    }
    is_nested = false;
    return 0;
  };
  const int status = pool->ParallelLaunch(run_range, nullptr, static_cast<int>(ranges));
  if (error) std::rethrow_exception(error);
  if (status != 0) throw std::runtime_error("MindSpore's thread pool failed");
}

const bool is_installed = (run_in_parallel = RunOnKernelPool, true);

}  // namespace
}  // namespace opgen::internal
