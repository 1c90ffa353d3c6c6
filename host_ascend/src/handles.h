// What the stand-in has handed out and not yet been told to destroy.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "host_ascend/src/values.h"
#include "opgen/internal/aclnn_entry.h"

// Defines a call that has nothing to do on the host.
#define OPGEN_SUCCEEDS(call) \
  OPGEN_CANN_API int call() { return 0; }

namespace opgen::host_ascend {

[[noreturn]] inline void Fail(const std::string &call, const std::string &reason) {
  throw std::runtime_error("host_ascend: " + call + ": " + reason);
}

// MindSpore would report a status without its reason, and an exception on torch_npu's thread would end the process.
inline bool fails_by_status = false;
inline thread_local std::string recent_error;

// Makes a call that launches work, and lets it fail in the way that the framework can report.
template <typename Body>
int StatusOf(const Body &body) {
  try {
    body();
    return 0;
  } catch (const std::exception &error) {
    if (!fails_by_status) throw;
    recent_error = error.what();
    return 500000;  // ACL_ERROR_INTERNAL_ERROR
  }
}

// A number that no handle has had, and that no argument is likely to be. So a stale handle is never a live one.
void *NewHandle();

template <typename T>
class Handles {
 public:
  // Never destroyed: MindSpore gives handles back from its own static destructors.
  static Handles &Live() {
    static auto *handles = new Handles;
    return *handles;
  }

  void *Add(T object) {
    const std::lock_guard lock(mutex_);
    return objects_.emplace(NewHandle(), std::move(object)).first->first;
  }

  std::optional<T> Find(void *handle) {
    const std::lock_guard lock(mutex_);
    const auto found = objects_.find(handle);
    return found == objects_.end() ? std::nullopt : std::optional<T>(found->second);
  }

  T Get(const char *call, void *handle) {
    if (auto object = Find(handle)) return *std::move(object);
    Fail(call, "it was given a handle that was never made, or has been destroyed");
  }

  void Remove(const char *call, void *handle) {
    if (handle == nullptr) return;
    Get(call, handle);
    const std::lock_guard lock(mutex_);
    objects_.erase(handle);
  }

  size_t size() {
    const std::lock_guard lock(mutex_);
    return objects_.size();
  }

 private:
  std::mutex mutex_;
  std::map<void *, T> objects_;
};

// A tensor, scalar, array or list. A list owns the handles of its tensors.
struct Object {
  Value value;
  std::vector<void *> owned = {};
};

}  // namespace opgen::host_ascend
