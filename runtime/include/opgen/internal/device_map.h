// Not public API.
#pragma once

#include <string>
#include <utility>

#pragma GCC visibility push(default)
namespace opgen::internal {

inline constexpr int kDeviceCount = 3;

// Below kDeviceCount for "Ascend", "GPU" and "CPU"; kDeviceCount for any other name.
int DeviceIndex(const std::string &device);
// The same, but any other name throws.
int RequireDeviceIndex(const std::string &device);

// The part of std::map<std::string, T> that an op's factory needs. Every op instantiates it anew,
// and a standard map would be the largest single cost of compiling one.
template <typename T>
class DeviceMap {
 public:
  struct Entry {
    T second;
  };

  const Entry *end() const { return nullptr; }

  const Entry *find(const std::string &device) const {
    const int index = DeviceIndex(device);
    return index < kDeviceCount && entries_[index].second ? &entries_[index] : end();
  }

  void try_emplace(const std::string &device, T &&value) {
    T &slot = entries_[RequireDeviceIndex(device)].second;
    if (!slot) {
      slot = std::move(value);
    }
  }

 private:
  Entry entries_[kDeviceCount];
};

}  // namespace opgen::internal
#pragma GCC visibility pop
