// An op that is written against opgen/kernel.h, as plain data. Generated code defines one table for each op, and
// each runtime has code that serves them all. So an op's own file includes nothing of any framework.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "opgen/internal/aclnn_row.h"
#include "opgen/internal/argument.h"

namespace opgen::internal {

// A view of a generated array.
template <typename Row>
class Rows {
 public:
  constexpr Rows() = default;
  template <size_t kSize>
  constexpr Rows(const Row (&rows)[kSize]) : first_(rows), size_(kSize) {}
  constexpr Rows(const Row *first, size_t size) : first_(first), size_(size) {}

  constexpr size_t size() const { return size_; }
  constexpr const Row &operator[](size_t index) const { return first_[index]; }
  constexpr const Row *begin() const { return first_; }
  constexpr const Row *end() const { return first_ + size_; }

 private:
  const Row *first_ = nullptr;
  size_t size_ = 0;
};

// kDType is an int to which the YAML gives the handler `dtype_to_type_id`.
enum class Element : uint8_t { kTensor, kInt, kDType, kFloat, kBool, kStr, kNumber, kAny };
enum class Container : uint8_t { kNone, kTuple, kList };

struct Type {
  Element element;
  Container container = Container::kNone;

  constexpr bool is_sequence() const { return container != Container::kNone; }
};

// As `args_signature` says.
enum class Access : uint8_t { kDefault, kRead, kWrite, kRef };

struct ArgumentRow {
  const char *name;
  Type type;
  std::initializer_list<Type> casts;
  const char *handler;  // Or empty.
  bool is_init;
  bool is_optional;
  bool is_written;  // By `inplace` or `rw_write`.
  Access access;
  int dtype_group;  // Or -1.
};

struct OutputRow {
  const char *name;
  Type type;
  int overwrites;  // The index of an argument, or -1.
};

struct AclnnRow {
  const char *kernel = nullptr;  // Null if the op does not run on Ascend.
  Rows<AclnnParameter> parameters = {};
  int (*plan)(void *function, const AclWord *words, uint64_t *workspace_size, void **executor) = nullptr;
  bool takes_strides = false;
  bool is_body = false;              // Else the op is a view or has a customize function, which no graph calls.
  const char *ambiguous = nullptr;   // An argument that a real kernel may take as a float or as a double.
  const char *impossible = nullptr;  // An argument for which aclnn has no type.
};

// These call the author's functions. Infer leaves out the outputs that overwrite an argument; the kernel's
// `outputs` has a place for each, which it does not read.
using InferFunction = std::vector<TensorSpec> (*)(const Arguments &arguments);
using KernelFunction = void (*)(const Arguments &arguments, const Arguments &outputs);

struct OpTable {
  const char *name;        // As in YAML.
  const char *class_name;  // As the framework knows it.
  Rows<ArgumentRow> arguments;
  Rows<OutputRow> outputs;
  bool has_signature;
  bool is_enabled;
  bool is_view;
  bool is_graph_view;
  bool runs_kernel_on_cpu;  // Else its CPU body is a view, hand-written or absent.
  AclnnRow aclnn;
  InferFunction infer;                    // Null if the op takes a built-in one's place, whose OpDef and infer stay.
  KernelFunction kernel;                  // Null if the author may leave it out, and did.
  InferFunction infer_dynamic = nullptr;  // Null unless the author has defined one.

  constexpr bool returns_sequence() const { return outputs[0].type.is_sequence(); }
  // Of one of a call's outputs, of which a sequence is many.
  constexpr const OutputRow &output(size_t index) const { return outputs[returns_sequence() ? 0 : index]; }
  // The argument that it overwrites, or -1.
  constexpr int overwritten_by(size_t index) const { return returns_sequence() ? -1 : outputs[index].overwrites; }

  constexpr bool writes() const {
    for (const ArgumentRow &row : arguments) {
      if (row.is_written) return true;
    }
    return false;
  }
};

// An extension's adapter defines this. The embedded runtime has TableFuncImpl in its place.
struct OpRegistration {
  explicit OpRegistration(const OpTable &table);
};

}  // namespace opgen::internal
