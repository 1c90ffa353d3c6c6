#include "kernel/guards.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <list>

#include "kernel/call.h"

// Defined if AddressSanitizer is in the process. It then reports the very line that touches a guard zone.
extern "C" {
__attribute__((weak, visibility("default"))) void __asan_poison_memory_region(const volatile void *, size_t);
__attribute__((weak, visibility("default"))) void __asan_unpoison_memory_region(const volatile void *, size_t);
}

namespace opgen::internal {
namespace {

enum class Role { kRead, kWritten, kNew };

// Throws if `body` crashes on a call with an empty tensor.
template <typename Body>
void Rehearse(const OpTable &table, const Arguments &arguments, const char *function, const Body &body) {
  bool has_empty_tensor = false;
  ForEachTensor(table.arguments, arguments, [&](auto &, const Argument &it) { has_empty_tensor |= it.size() == 0; });
  if (!has_empty_tensor) return;
  // Not fork(), before which a framework waits for its queues, and so for this very task.
  const pid_t child = syscall(SYS_clone, SIGCHLD, nullptr, nullptr, nullptr, nullptr);
  if (child == 0) {
    const rlimit no_core_file = {};
    setrlimit(RLIMIT_CORE, &no_core_file);
    for (const int number : {SIGFPE, SIGSEGV, SIGALRM}) std::signal(number, SIG_DFL);
    alarm(10);  // Another thread may have held a lock, and the child has no other threads.
    run_in_parallel = nullptr;
    try {
      body();
    } catch (...) {  // The real call will throw it again.
    }
    _exit(0);
  }
  int status = 0;
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (!WIFSIGNALED(status) || WTERMSIG(status) == SIGALRM) return;
  const char *fault = WTERMSIG(status) == SIGFPE ? " divided by zero" : " crashed";
  throw std::runtime_error(std::string("the ") + function + fault + " on an empty tensor");
}

bool IsAll(const uint8_t *first, size_t count, uint8_t byte) {
  return std::all_of(first, first + count, [byte](uint8_t found) { return found == byte; });
}

// Takes the place of one tensor of a launch. All that the tensor does not define is `filler`.
class GuardedTensor {
 public:
  GuardedTensor(const char *name, Role role, Argument *tensor, uint8_t filler)
      : name_(std::string("'") + name + "'"),
        role_(role),
        tensor_(*tensor),
        original_(tensor->first()),
        filler_(filler),
        size_(tensor->bytes()),
        zone_((size_ / 4096 + 1) * 4096),
        bytes_(zone_ + size_ + zone_, filler) {
    tensor->storage = bytes_.data() + zone_;
    tensor->offset = 0;
    if (role != Role::kNew && size_ > 0) std::memcpy(tensor->storage, original_, size_);
    if (__asan_poison_memory_region) {
      __asan_poison_memory_region(bytes_.data(), zone_);
      __asan_poison_memory_region(data() + size_, zone_);
    }
  }
  ~GuardedTensor() { Unpoison(); }

  void CheckWrites() const {
    Unpoison();
    Expect(IsAll(bytes_.data(), zone_, filler_), "wrote before the start of " + name_);
    Expect(IsAll(data() + size_, zone_, filler_), "wrote past the end of " + name_);
    Expect(role_ != Role::kRead || size_ == 0 || std::memcmp(data(), original_, size_) == 0,
           "changed " + name_ + ", which the YAML does not name in `rw_write`");
  }

  // `twin` is from the other run, with another filler.
  void CheckFilled(const GuardedTensor &twin) const {
    if (role_ != Role::kNew) return;
    const int64_t width = ElementSize(tensor_.dtype);
    for (int64_t at = 0; at < tensor_.bytes() && at < twin.tensor_.bytes(); at += width) {
      if (IsAll(data() + at, width, filler_) && IsAll(twin.data() + at, width, twin.filler_)) {
        Expect(false, "left element " + std::to_string(at / width) + " of " + name_ + " unwritten");
      }
    }
  }

  void CheckSame(const GuardedTensor &twin) const {
    Expect(tensor_.shape == twin.tensor_.shape && std::memcmp(data(), twin.data(), tensor_.bytes()) == 0,
           "gave " + name_ + " two values for the same inputs. It reads outside its inputs or reads an output that " +
               "it has not written, or else it is random and needs `labels: {side_effect_hidden: True}`");
  }

  void WriteBack() const {
    if (role_ != Role::kRead && size_ > 0) std::memcpy(original_, data(), size_);
  }

 private:
  static void Expect(bool condition, const std::string &fault) {
    if (!condition) throw std::runtime_error("the kernel " + fault);
  }

  const uint8_t *data() const { return bytes_.data() + zone_; }

  void Unpoison() const {
    if (__asan_unpoison_memory_region) __asan_unpoison_memory_region(bytes_.data(), bytes_.size());
  }

  std::string name_;
  Role role_;
  const Argument &tensor_;
  void *original_;
  uint8_t filler_;
  size_t size_, zone_;
  std::vector<uint8_t> bytes_;
};

struct GuardedRun {
  GuardedRun(const OpTable &table, const Arguments &given_arguments, const Arguments &given_outputs, uint8_t filler)
      : arguments(given_arguments), outputs(given_outputs) {
    ForEachTensor(table.arguments, arguments, [&](const ArgumentRow &row, Argument &tensor) {
      tensors.emplace_back(row.name, row.is_written ? Role::kWritten : Role::kRead, &tensor, filler);
    });
    for (size_t i = 0; i < outputs.size(); ++i) {
      const OutputRow &row = table.output(i);
      // Another filler, so that what is copied from beside an input does not look unwritten.
      if (row.overwrites < 0) tensors.emplace_back(row.name, Role::kNew, &outputs[i], filler ^ 0x0f);
    }
    const auto run = [&] { table.kernel(arguments, outputs); };
    Rehearse(table, arguments, "kernel", run);
    run();
    for (const GuardedTensor &tensor : tensors) tensor.CheckWrites();
  }

  Arguments arguments, outputs;
  std::list<GuardedTensor> tensors;
};

template <bool kMustRepeat>
void RunGuarded(const OpTable &table, const Arguments &arguments, const Arguments &outputs) {
  const GuardedRun first(table, arguments, outputs, 0xa5), second(table, arguments, outputs, 0x5a);
  auto twin = second.tensors.begin();
  for (const GuardedTensor &tensor : first.tensors) {
    tensor.CheckFilled(*twin);
    if (kMustRepeat) tensor.CheckSame(*twin);
    ++twin;
  }
  for (const GuardedTensor &tensor : first.tensors) tensor.WriteBack();
  for (size_t i = 0; i < outputs.size(); ++i) outputs[i].shape = first.outputs[i].shape;
}

void RehearseInfer(const OpTable &table, const Arguments &arguments) {
  Rehearse(table, arguments, "infer function", [&] { table.infer(arguments); });
}

}  // namespace

void GuardKernels(bool is_guarded, bool must_repeat) {
  static constexpr Guards kOnce = {RehearseInfer, RunGuarded<false>}, kRepeating = {RehearseInfer, RunGuarded<true>};
  active_guards = !is_guarded ? nullptr : must_repeat ? &kRepeating : &kOnce;
}

}  // namespace opgen::internal
