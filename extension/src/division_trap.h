// Lets an author's function be tried on inputs that it may not expect, such as an extent of 0.
#pragma once

#include <setjmp.h>
#include <signal.h>

#include <mutex>
#include <stdexcept>

namespace opgen::internal {

// While one exists, an integer division by zero within `Run` throws, where it would end the process. What the
// abandoned frames had allocated is lost.
class DivisionTrap {
 public:
  DivisionTrap() : lock_(mutex_) {
    struct sigaction action = {};
    action.sa_handler = Handle;
    action.sa_flags = SA_NODEFER;  // So that jumping out needs no signal mask restored.
    sigaction(SIGFPE, &action, &previous_);
  }
  ~DivisionTrap() { sigaction(SIGFPE, &previous_, nullptr); }

  template <typename Body>
  void Run(const Body &body) const {
    sigjmp_buf landing;
    const struct Disarm {
      ~Disarm() { landing_ = nullptr; }
    } disarm;
    if (sigsetjmp(landing, 0) != 0) throw std::domain_error("an integer was divided by zero");
    landing_ = &landing;
    body();
  }

 private:
  static void Handle(int) {
    if (landing_ != nullptr) siglongjmp(*landing_, 1);
    sigaction(SIGFPE, &previous_, nullptr);  // Another thread's fault. It recurs, and goes where it would have.
  }

  static inline std::mutex mutex_;
  static inline struct sigaction previous_;
  static inline thread_local sigjmp_buf *volatile landing_ = nullptr;
  std::lock_guard<std::mutex> lock_;
};

}  // namespace opgen::internal
