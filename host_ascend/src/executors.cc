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
  const Kernel &definition;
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

bool IsInFramework(const void *code) {
  Dl_info library;
  if (dladdr(code, &library) == 0) return false;
  return std::strstr(library.dli_fname, "/libmindspore_") || std::strstr(library.dli_fname, "/libtorch_npu.so");
}

// A package may have a kernel with a built-in one's name. The framework then means its own, and the package its own.
std::vector<const Kernel *> Candidates(const char *name, const void *caller) {
  std::vector<const Kernel *> kernels;
  for (auto [next, end] = Kernels().equal_range(name); next != end; ++next) kernels.push_back(&next->second);
  if (kernels.size() > 1) {
    const bool wants_built_in = IsInFramework(caller);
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

void RequireDense(const char *name, const Values &values) {
  for (size_t i = 0; i < values.size(); ++i) {
    const auto *one = std::get_if<TensorPtr>(&values[i]);
    const auto *list = std::get_if<TensorList>(&values[i]);
    for (const TensorPtr &tensor : one ? TensorList{*one} : list ? *list : TensorList()) {
      if (internal::IsRowMajor(tensor->shape, tensor->strides)) continue;
      Fail(name, "argument " + std::to_string(i + 1) + " is not contiguous. If the kernel takes that, end its " +
                     "aclnn entry in `with strides`");
    }
  }
}

void Start(const char *name, const Kernel &kernel, Call call, HostFunction function) {
  if (!kernel.is_composite) RequireDense(name, call.values);
  *call.workspace_size = kWorkspaceSize;
  *call.executor = Executors::Live().Add(
      std::make_shared<Executor>(Executor{name, kernel, std::move(call.values), std::move(function), false}));
}

// The places of a generated kernel's addresses, by CANN's manual: each tensor, also of a list, and each aclScalar has
// one, even if it is absent. They end where no header can tell how CANN counts on, at an array that may be an input.
// A list counts as one in `by_parameter`.
struct Places {
  TensorList flat;
  std::vector<const Value *> by_parameter;
};

Places PlacesOf(const Executor &executor) {
  Places places;
  bool has_attribute = false;
  for (size_t i = 0; i < executor.values.size(); ++i) {
    const Kind kind = executor.definition.signature[i].kind;
    const Value &value = executor.values[i];
    if (kind > kScalar) {
      if (kind <= kBoolArray && !has_attribute) break;
      has_attribute = true;
      continue;
    }
    places.by_parameter.push_back(&value);
    if (const auto *list = std::get_if<TensorList>(&value)) {
      places.flat.insert(places.flat.end(), list->begin(), list->end());
    } else {
      places.flat.push_back(std::holds_alternative<TensorPtr>(value) ? std::get<TensorPtr>(value) : nullptr);
    }
  }
  return places;
}

// A device would move another tensor, and say nothing.
[[noreturn]] void RefuseIndex(const char *call, const Executor &executor, size_t index) {
  Fail(call, "that is not, or not surely, tensor " + std::to_string(index) + " of this " + executor.kernel +
                 ". If the kernel is hand-written and so ignores the index, end its aclnn entry in `with strides`");
}

template <typename T>
T Given(const char *call, void *handle) {
  const Value given = Handles<Object>::Live().Get(call, handle).value;
  if (!std::holds_alternative<T>(given)) Fail(call, "it was given a handle of another kind");
  return std::get<T>(given);
}

void MakeExecutor(const char *name, const Frame &frame) {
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

void RunExecutor(const char *name, void *workspace, uint64_t workspace_size, void *handle) {
  const auto executor = Executors::Live().Get(name, handle);
  if (executor->kernel != name) Fail(name, "it was given an executor of " + executor->kernel);
  if (!executor->is_repeatable) Executors::Live().Remove(name, handle);
  if (workspace == nullptr || workspace_size < kWorkspaceSize) Fail(name, "it was not given its workspace");
  Trace(name, executor->values);
  if (executor->function) Naming(name, [&] { executor->function(executor->values); });
}

}  // namespace

void Register(const char *name, Kernel kernel) { Kernels().emplace(name, std::move(kernel)); }

int Plan(const char *name, const Frame &frame) {
  return StatusOf([&] { MakeExecutor(name, frame); });
}

int Run(const char *name, void *workspace, uint64_t workspace_size, void *executor) {
  return StatusOf([&] { RunExecutor(name, workspace, workspace_size, executor); });
}

OPGEN_CANN_API int aclSetAclOpExecutorRepeatable(void *executor) {
  Executors::Live().Get(__func__, executor)->is_repeatable = true;
  return 0;
}

OPGEN_CANN_API int aclDestroyAclOpExecutor(void *executor) {
  Executors::Live().Remove(__func__, executor);
  return 0;
}

OPGEN_CANN_API int aclSetTensorAddr(void *handle, size_t index, void *tensor, char *storage) {
  const auto executor = Executors::Live().Get(__func__, handle);
  const TensorPtr moved = Given<TensorPtr>(__func__, tensor);
  if (!executor->definition.is_composite) {
    const TensorList flat = PlacesOf(*executor).flat;
    if (index >= flat.size() || flat[index] != moved) RefuseIndex(__func__, *executor, index);
  }
  moved->storage = storage;
  return 0;
}

OPGEN_CANN_API int aclSetDynamicTensorAddr(void *handle, size_t index, size_t item, void *list, char *storage) {
  const auto executor = Executors::Live().Get(__func__, handle);
  const TensorList moved = Given<TensorList>(__func__, list);
  if (!executor->definition.is_composite) {
    const std::vector<const Value *> values = PlacesOf(*executor).by_parameter;
    const auto *held = index < values.size() ? std::get_if<TensorList>(values[index]) : nullptr;
    if (held == nullptr || *held != moved) RefuseIndex(__func__, *executor, index);
  }
  moved.at(item)->storage = storage;
  return 0;
}

OPGEN_CANN_API int aclnnInit(const char *) { return 0; }
OPGEN_CANN_API int aclnnFinalize() { return 0; }

// For tests of whether callers leak.
OPGEN_CANN_API size_t OpgenLiveHandles() { return Handles<Object>::Live().size() + Executors::Live().size(); }

}  // namespace opgen::host_ascend
