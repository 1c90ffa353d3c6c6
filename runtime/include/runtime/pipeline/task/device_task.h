#pragma once

#include <functional>

namespace mindspore::runtime {

// The part of an op that runs on the device, after Call has returned.
class PyBoostDeviceTask {
 public:
  explicit PyBoostDeviceTask(std::function<void()> body);
  ~PyBoostDeviceTask();
  void Run();

 private:
  std::function<void()> body_;
};

}  // namespace mindspore::runtime
