// Calls a C function whose signature is known only at run time, so that no op needs compiled code of its own.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <tuple>
#include <type_traits>

namespace opgen::internal {

// Linux passes integers and pointers in one set of registers, floats in another, and what is left over in slots
// of eight bytes on the stack. A callee reads only those that it declares, so every call can fill them all.
class DynamicCall {
 public:
  template <typename T>
  void Add(T value) {
    if constexpr (std::is_floating_point_v<T>) {
      std::memcpy(floats_used_ < floats_.size() ? static_cast<void *>(&floats_[floats_used_++]) : NextSlot(), &value,
                  sizeof value);
    } else {
      *(integers_used_ < kIntegerRegisters ? &words_[integers_used_++] : NextSlot()) = (uint64_t)value;
    }
  }

  int operator()(void *function) const {
    const auto call = [function](auto... words) {
      return reinterpret_cast<int (*)(decltype(words)...)>(function)(words...);
    };
    return std::apply(call, std::tuple_cat(floats_, words_));
  }

 private:
#if defined(__x86_64__)
  static constexpr size_t kIntegerRegisters = 6;
#elif defined(__aarch64__)
  static constexpr size_t kIntegerRegisters = 8;
#else
#error "MindSpore's Ascend backend runs on x86-64 and AArch64."
#endif

  uint64_t *NextSlot() {
    if (kIntegerRegisters + slots_used_ == words_.size())
      throw std::length_error("an aclnn kernel has too many arguments");
    return &words_[kIntegerRegisters + slots_used_++];
  }

  std::array<double, 8> floats_{};
  std::array<uint64_t, 64> words_{};  // The registers, and then the stack.
  size_t floats_used_ = 0, integers_used_ = 0, slots_used_ = 0;
};

}  // namespace opgen::internal
