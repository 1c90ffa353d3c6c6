#pragma once

#include <type_traits>

#pragma GCC visibility push(default)
namespace mindspore {

enum MsCtxParam : unsigned { MS_CTX_ENABLE_PYNATIVE_SYNCHRONIZE };

// Process-wide settings.
class MsContext {
 public:
  static MsContext *GetInstance();

  template <typename T>
  T get_param(MsCtxParam) const {
    static_assert(std::is_same_v<T, bool>, "the only parameter is a bool");
    return synchronize_;
  }

  template <typename T>
  void set_param(MsCtxParam, const T &value) {
    static_assert(std::is_same_v<T, bool>, "the only parameter is a bool");
    synchronize_ = value;
  }

 private:
  bool synchronize_ = false;
};

}  // namespace mindspore
#pragma GCC visibility pop
