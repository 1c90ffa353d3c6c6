// All of a call that no framework decides. An adapter reads its framework's values into Arguments, and then:
//
//   Admit(table, DTypeFromId, &arguments);
//   Arguments outputs = Infer(table, arguments);
//   ... allocates the outputs, and sets the `storage` of every tensor ...
//   Launch(table, arguments, outputs);
//
// Each of these throws nothing but an OpError.
#pragma once

#include <atomic>

#include "kernel/errors.h"
#include "opgen/internal/op_table.h"

namespace opgen::internal {

// Checks the arguments against the table, and settles what they mean. `dtype_of` reads the framework's number for
// a dtype.
void Admit(const OpTable &table, DType (*dtype_of)(int64_t id), Arguments *arguments);

// All outputs, without storage. The `shape` of one that has `bounds` is the room to allocate.
Arguments Infer(const OpTable &table, const Arguments &arguments);

// Runs the kernel on tensors of any layout, as if it read all its inputs before it wrote. An output that overwrites
// an argument needs no storage. Afterwards, each output's `shape` is that of the result.
void Launch(const OpTable &table, Arguments arguments, const Arguments &outputs);

// Whether the kernel has the last word on the shape of an output.
bool DependsOnData(const Arguments &outputs);

// An output for what an infer function gave, which may have AtMost extents.
Argument OutputFor(DType dtype, Dims inferred);

// Adds the outputs that overwrite an argument to those that an infer function gave.
Arguments WithOverwritten(const OpTable &table, const Arguments &arguments, Arguments inferred);

// Calls `visit(row, tensor)` for each tensor among the arguments, in order.
template <typename List, typename Visit>
void ForEachTensor(Rows<ArgumentRow> rows, List &arguments, const Visit &visit) {
  for (size_t i = 0; i < rows.size(); ++i) {
    if (arguments[i].is_tensor()) visit(rows[i], arguments[i]);
    for (auto &item : arguments[i].items) {
      if (item.is_tensor()) visit(rows[i], item);
    }
  }
}

// What the checker puts around an author's functions. See guards.h.
struct Guards {
  void (*before_infer)(const OpTable &table, const Arguments &arguments);
  void (*run_kernel)(const OpTable &table, const Arguments &arguments, const Arguments &outputs);
};
inline std::atomic<const Guards *> active_guards = nullptr;

}  // namespace opgen::internal
