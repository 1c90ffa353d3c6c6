// The two steps of a launch: GetWorkspaceSize makes an executor, and the kernel's own name runs it.
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "host_ascend/src/handles.h"
#include "host_ascend/src/kernels.h"
#include "host_ascend/src/trace.h"

namespace opgen::host_ascend {
namespace {

constexpr char kTraceOnly[] = "OPGEN_HOST_ASCEND_TRACE_ONLY";
constexpr uint64_t kWorkspaceSize = 64;  // Of no use but to see that callers provide it.

struct Executor {
  std::string kernel;
  const Signature &signature;
  Values values;
  HostFunction function;
  bool is_repeatable;
};
using Executors = Handles<std::shared_ptr<Executor>>;

// Written only while libraries load.
std::multimap<std::string, Kernel> &Kernels() {
  static auto *kernels = new std::multimap<std::string, Kernel>;
  return *kernels;
}

bool IsInMindSpore(const void *code) {
  Dl_info library;
  return dladdr(code, &library) != 0 && std::strstr(library.dli_fname, "/libmindspore_") != nullptr;
}

// A package may have a kernel with a built-in one's name. MindSpore then means its own, and the package its own.
std::vector<const Kernel *> Candidates(const char *name, const void *caller) {
  std::vector<const Kernel *> kernels;
  for (auto [next, end] = Kernels().equal_range(name); next != end; ++next) kernels.push_back(&next->second);
  if (kernels.size() > 1) {
    const bool wants_built_in = IsInMindSpore(caller);
    std::stable_partition(kernels.begin(), kernels.end(),
                          [&](const Kernel *kernel) { return kernel->is_built_in == wants_built_in; });
  }
  return kernels;
}

template <typename Body>
auto Naming(const char *kernel, Body body) {
  try {
    return body();
  } catch (const std::exception &error) {
    Fail(kernel, error.what());
  }
}

void Start(const char *name, const Kernel &kernel, Call call, HostFunction function) {
  *call.workspace_size = kWorkspaceSize;
  *call.executor = Executors::Live().Add(
      std::make_shared<Executor>(Executor{name, kernel.signature, std::move(call.values), std::move(function), false}));
}

// CANN counts the tensors and tensor lists of a signature, absent ones included.
template <typename T>
const T &TensorArgument(const char *call, void *executor_handle, size_t index, void *handle) {
  const auto executor = Executors::Live().Get(call, executor_handle);
  const Value given = Handles<Object>::Live().Get(call, handle).value;
  size_t seen = 0;
  for (size_t i = 0; i < executor->values.size(); ++i) {
    const Kind kind = executor->signature[i].kind;
    if ((kind != kTensor && kind != kTensorList) || seen++ != index) continue;
    const T *held = std::get_if<T>(&executor->values[i]);
    if (held != nullptr && std::holds_alternative<T>(given) && *held == std::get<T>(given)) return *held;
  }
  Fail(call, "that is not tensor " + std::to_string(index) + " of this " + executor->kernel);
}

}  // namespace

void Register(const char *name, Kernel kernel) { Kernels().emplace(name, std::move(kernel)); }

void Plan(const char *name, const Frame &frame) {
  const Kernel *uncomputed = nullptr;
  std::string mismatches;
  for (const Kernel *kernel : Candidates(name, frame.caller)) {
    Call call = Read(frame, kernel->signature);
    if (!call.mismatch.empty()) {
      mismatches += " It takes " + Describe(kernel->signature) + ", but " + call.mismatch + ".";
    } else if (HostFunction function = Naming(name, [&] { return kernel->prepare(call.values); })) {
      return Start(name, *kernel, std::move(call), std::move(function));
    } else if (uncomputed == nullptr) {
      uncomputed = kernel;
    }
  }
  if (uncomputed == nullptr) Fail(name, "the call does not fit the kernel." + mismatches);
  const char *trace_only = std::getenv(kTraceOnly);
  if (trace_only == nullptr || std::strcmp(trace_only, "1") != 0) {
    Fail(name, std::string("no host kernel computes it. Write one, or set ") + kTraceOnly + "=1 to only trace it.");
  }
  Start(name, *uncomputed, Read(frame, uncomputed->signature), nullptr);
}

void Run(const char *name, void *workspace, uint64_t workspace_size, void *handle) {
  const auto executor = Executors::Live().Get(name, handle);
  if (executor->kernel != name) Fail(name, "it was given an executor of " + executor->kernel);
  if (!executor->is_repeatable) Executors::Live().Remove(name, handle);
  if (workspace == nullptr || workspace_size < kWorkspaceSize) Fail(name, "it was not given its workspace");
  Trace(name, executor->values);
  if (executor->function) Naming(name, [&] { executor->function(executor->values); });
}

OPGEN_CANN_API int aclSetAclOpExecutorRepeatable(void *executor) {
  Executors::Live().Get(__func__, executor)->is_repeatable = true;
  return 0;
}

OPGEN_CANN_API int aclDestroyAclOpExecutor(void *executor) {
  Executors::Live().Remove(__func__, executor);
  return 0;
}

OPGEN_CANN_API int aclSetTensorAddr(void *executor, size_t index, void *tensor, char *storage) {
  TensorArgument<TensorPtr>(__func__, executor, index, tensor)->storage = storage;
  return 0;
}

OPGEN_CANN_API int aclSetDynamicTensorAddr(void *executor, size_t index, size_t item, void *list, char *storage) {
  TensorArgument<TensorList>(__func__, executor, index, list).at(item)->storage = storage;
  return 0;
}

OPGEN_CANN_API int aclnnInit(const char *) { return 0; }
OPGEN_CANN_API int aclnnFinalize() { return 0; }

// For tests of whether callers leak.
OPGEN_CANN_API size_t OpgenLiveHandles() { return Handles<Object>::Live().size() + Executors::Live().size(); }

}  // namespace opgen::host_ascend
