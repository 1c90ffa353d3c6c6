// Takes the place of a kernel that an op knows only by its name, such as one of CANN's. For a
// kernel of your own, use opgen/kernel.h, which every runtime runs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "ir/base_tensor.h"
#include "ir/value.h"
#include "opgen/number.h"

#pragma GCC visibility push(default)
namespace opgen {

// Reads and writes a tensor's elements by row-major index, whatever its type and strides.
// For use inside a kernel: it neither waits for pending tasks nor keeps the tensor alive.
class Elements {
 public:
  explicit Elements(const mindspore::ValuePtr &tensor);
  // Sees the tensor broadcast to `shape`.
  Elements(const mindspore::ValuePtr &tensor, const ShapeVector &shape);

  const ShapeVector &shape() const { return shape_; }
  int64_t size() const { return size_; }

  // An index outside [0, size()) throws.
  Number operator[](int64_t index) const;
  void Set(int64_t index, Number value);

 private:
  std::byte *Locate(int64_t index) const;

  mindspore::TypeId type_;
  ShapeVector shape_;
  std::vector<int64_t> strides_;
  int64_t size_;
  std::byte *first_;
};

// The value of a `number`, `int`, `float` or `bool` argument.
Number ToNumber(const mindspore::ValuePtr &scalar);

// `args` holds the op's arguments in order, then its outputs. An absent optional is kNone (an
// empty tuple, for a sequence on Ascend), and a sequence of tensors is one ValueTuple.
using HostKernel = void (*)(const mindspore::ValuePtrList &args);

// Constructing one makes `kernel` the CPU and GPU kernel of class `op`, and the Ascend kernel
// called `aclnn_name`. If `cpu_types` is not empty, the CPU casts a tensor of any other type to the
// first of them that holds all of that type's values. Leave out `file` and `line`: they tell a
// second copy of one hook, from another library, from a second kernel.
struct KernelRegistration {
  KernelRegistration(const std::string &op, const std::string &aclnn_name, HostKernel kernel,
                     const std::vector<mindspore::TypeId> &cpu_types = {},
                     const char *file = __builtin_FILE(), int line = __builtin_LINE());
};

}  // namespace opgen
#pragma GCC visibility pop
