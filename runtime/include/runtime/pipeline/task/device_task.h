#pragma once

#include <functional>

#include "opgen/internal/callable.h"

#pragma GCC visibility push(default)
namespace mindspore::runtime {

// The part of an op that runs on the device, after Call has returned.
class PyBoostDeviceTask {
 public:
  explicit PyBoostDeviceTask(opgen::internal::Callable<void> body);
  ~PyBoostDeviceTask();
  void Run();

 private:
  opgen::internal::Callable<void> body_;
};

}  // namespace mindspore::runtime
#pragma GCC visibility pop
