// Infers shapes from arguments that a graph knows only in part.
//
// Note on dynamic shapes: an infer function only ever sees concrete shapes and values. So it is called with many
// stand-ins for the unknown ones, and what all the calls that it accepts agree on counts as known. That is a guess,
// which CheckPromise tests once the real shapes arrive.
#pragma once

#include "opgen/internal/op_table.h"

namespace opgen::internal {

// The only extent of a shape whose rank is unknown.
inline constexpr int64_t kUnknownRank = -2;

// Whether any extent, rank or value is unknown.
bool HasUnknowns(const Arguments &arguments);

// What a graph can know of the outputs before it runs.
struct Forecast {
  explicit Forecast(std::vector<TensorSpec> inferred);

  std::vector<TensorSpec> specs;  // They may have kUnknown and kUnknownRank, but no AtMost.
  bool depends_on_data = false;
};

// Like the table's `infer`, it leaves out the outputs that overwrite an argument.
Forecast InferDespiteUnknowns(const OpTable &table, const Arguments &arguments);

// Throws unless an output that a graph was compiled to expect as `promised` may have the shape `found`.
void CheckPromise(const OpTable &table, const Shape &promised, const Shape &found);

}  // namespace opgen::internal
