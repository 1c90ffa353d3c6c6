#include "extension/src/guarded_launch.h"

#include <algorithm>
#include <cstring>
#include <list>

#include "extension/src/division_trap.h"

// Defined if AddressSanitizer is in the process. It then reports the very line that touches a guard zone.
extern "C" {
__attribute__((weak, visibility("default"))) void __asan_poison_memory_region(const volatile void *, size_t);
__attribute__((weak, visibility("default"))) void __asan_unpoison_memory_region(const volatile void *, size_t);
}

namespace opgen::internal {
namespace {

enum class Role { kRead, kWritten, kNew };

size_t BytesOf(const TensorSpec &spec) { return spec.size() * ElementSize(spec.dtype); }

bool IsAll(const uint8_t *first, size_t count, uint8_t byte) {
  return std::all_of(first, first + count, [byte](uint8_t found) { return found == byte; });
}

// Stands in for one tensor of a launch. All that the tensor does not define is `filler`.
class GuardedTensor {
 public:
  GuardedTensor(const char *name, Role role, Argument *tensor, uint8_t filler)
      : name_(std::string("'") + name + "'"),
        role_(role),
        tensor_(*tensor),
        original_(tensor->data),
        filler_(filler),
        size_(BytesOf(tensor->spec)),
        zone_((size_ / 4096 + 1) * 4096),
        bytes_(zone_ + size_ + zone_, filler) {
    tensor->data = bytes_.data() + zone_;
    if (role != Role::kNew && size_ > 0) std::memcpy(tensor->data, original_, size_);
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
    const size_t width = ElementSize(tensor_.spec.dtype);
    for (size_t at = 0; at < BytesOf(tensor_.spec) && at < BytesOf(twin.tensor_.spec); at += width) {
      if (IsAll(data() + at, width, filler_) && IsAll(twin.data() + at, width, twin.filler_)) {
        Expect(false, "left element " + std::to_string(at / width) + " of " + name_ + " unwritten");
      }
    }
  }

  void CheckSame(const GuardedTensor &twin) const {
    Expect(tensor_.spec.shape == twin.tensor_.spec.shape && std::memcmp(data(), twin.data(), BytesOf(tensor_.spec)) == 0,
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
    for (size_t i = 0; i < arguments.size(); ++i) {
      const ArgumentRow &row = table.arguments[i];
      if (row.type.element != Element::kTensor || arguments[i].is_none) continue;
      const Role role = row.is_written ? Role::kWritten : Role::kRead;
      if (!row.type.is_sequence()) tensors.emplace_back(row.name, role, &arguments[i], filler);
      for (Argument &item : arguments[i].items) tensors.emplace_back(row.name, role, &item, filler);
    }
    for (size_t i = 0; i < outputs.size(); ++i) {
      const OutputRow &row = table.outputs[table.outputs[0].type.is_sequence() ? 0 : i];
      // Another filler, so that what is copied from beside an input does not look unwritten.
      if (row.overwrites < 0) tensors.emplace_back(row.name, Role::kNew, &outputs[i], filler ^ 0x0f);
    }
    DivisionTrap().Run([&] { table.kernel(arguments, outputs); });
    for (const GuardedTensor &tensor : tensors) tensor.CheckWrites();
  }

  Arguments arguments, outputs;
  std::list<GuardedTensor> tensors;
};

}  // namespace

void LaunchGuarded(const OpTable &table, const Arguments &arguments, const Arguments &outputs, bool must_repeat) {
  const GuardedRun first(table, arguments, outputs, 0xa5), second(table, arguments, outputs, 0x5a);
  auto twin = second.tensors.begin();
  for (const GuardedTensor &tensor : first.tensors) {
    tensor.CheckFilled(*twin);
    if (must_repeat) tensor.CheckSame(*twin);
    ++twin;
  }
  for (const GuardedTensor &tensor : first.tensors) tensor.WriteBack();
  for (size_t i = 0; i < outputs.size(); ++i) outputs[i].spec = first.outputs[i].spec;
}

}  // namespace opgen::internal
