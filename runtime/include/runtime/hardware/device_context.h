#pragma once

#include <cstdint>
#include <string>

#pragma GCC visibility push(default)
namespace mindspore {

inline constexpr uint32_t kDefaultStreamIndex = 0;

namespace device {

struct DeviceContextKey {
  std::string device_name_;
};

class DeviceResManager {
 public:
  // Runs every pending task, and rethrows the first exception that a task threw.
  bool SyncAllStreams() const;
};

// One simulated device: "Ascend", "GPU" or "CPU". They share host memory and one task queue.
class DeviceContext {
 public:
  explicit DeviceContext(const std::string &device_name);
  const DeviceContextKey &device_context_key() const { return key_; }

  const DeviceResManager *const device_res_manager_;

 private:
  DeviceContextKey key_;
};

}  // namespace device

using device::DeviceContext;

}  // namespace mindspore
#pragma GCC visibility pop
