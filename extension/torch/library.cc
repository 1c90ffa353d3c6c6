// Hands the package's ops, and PyTorch's threads, to each other.
#include <algorithm>
#include <exception>
#include <mutex>

#include "extension/torch/adapter.h"
#include "kernel/guards.h"
#include "opgen/internal/torch_op.h"

namespace opgen::pytorch {
namespace {

struct Registered {
  const OpTable *table;
  BoxedKernel kernel;
};

std::vector<Registered> &Ops() {
  static std::vector<Registered> ops;
  return ops;
}

void RunOnPyTorchThreads(int64_t count, int64_t grain, RangeFunction function, const void *body) {
  uint32_t threads;
  Check(torch_get_num_threads(&threads));
  // PyTorch's own ranges may be shorter than the grain.
  const int64_t ranges = std::clamp<int64_t>(threads, 1, count / grain);
  const auto start_of = [&](int64_t range) { return count / ranges * range + std::min(range, count % ranges); };
  std::mutex mutex;
  std::exception_ptr error;
  auto run = [&](int64_t begin, int64_t end) {
    try {
      function(body, start_of(begin), start_of(end));
    } catch (...) {
      const std::lock_guard lock(mutex);
      error = std::current_exception();
    }
  };
  using Run = decltype(run);
  const auto call = [](int64_t begin, int64_t end, void *erased) { (*static_cast<Run *>(erased))(begin, end); };
  Check(torch_parallel_for(0, ranges, 1, call, &run));
  if (error) std::rethrow_exception(error);
}

}  // namespace

Registration::Registration(const OpTable &table, BoxedKernel kernel) { Ops().push_back({&table, kernel}); }

const OpTable *FindOp(const char *name) {
  for (const Registered &op : Ops()) {
    if (std::strcmp(op.table->name, name) == 0) return op.table;
  }
  return nullptr;
}

// Gives each op of the namespace `space` its kernel, for every device.
OPGEN_FOR_PYTHON bool OpgenImplement(const char *space) {
  run_in_parallel = RunOnPyTorchThreads;
  static TorchLibraryOpaque *library;
  if (aoti_torch_library_init_impl(space, "CompositeExplicitAutograd", "opgen", 0, &library) != 0) return false;
  return std::all_of(Ops().begin(), Ops().end(), [](const Registered &op) {
    return torch_library_impl(library, op.table->name, op.kernel, kPyTorch2_10) == 0;
  });
}

// Null beyond the last.
OPGEN_FOR_PYTHON const char *OpgenDTypeName(int index) {
  return static_cast<size_t>(index) < std::size(kDTypes) ? kDTypes[index].name : nullptr;
}

OPGEN_FOR_PYTHON void OpgenGuardKernels(bool is_guarded, bool must_repeat) { GuardKernels(is_guarded, must_repeat); }

}  // namespace opgen::pytorch
