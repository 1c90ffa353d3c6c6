// What a graph can know of an op's outputs while it knows the arguments only in part.
//
// Note on dynamic shapes. Infer runs on symbols, once for each way through its comparisons, and what all the ways that
// it accepts agree on is known. If it makes a plain number of something unknown, it gets a placeholder, and no extent
// is known. A graph cannot be compiled without the number of outputs and their dtypes, so those are taken from such a
// run, with the rank of a shape that is written out in braces or is an input's. CheckPromise tests them at each launch.
#pragma once

#include "opgen/internal/op_table.h"

namespace opgen::internal {

// The only extent of a shape whose rank is unknown.
inline constexpr int64_t kUnknownRank = -2;

// Whether any extent, rank or value is unknown.
bool HasUnknowns(const Arguments &arguments);

struct Forecast {
  Arguments outputs;  // All of them. Their shapes may have kUnknown and kUnknownRank, but no AtMost.
  bool depends_on_data = false;
};

// These throw nothing but an OpError.
Forecast Foresee(const OpTable &table, const Arguments &arguments);
// Throws unless the outputs that Infer gave are what the graph was compiled for.
void CheckPromise(const OpTable &table, const Forecast &promised, const Arguments &outputs);

}  // namespace opgen::internal
