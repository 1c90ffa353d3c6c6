// What a package's Ascend library exports, so that the stand-in for CANN can run its host kernels with its core.
#pragma once

#include "opgen/internal/op_table.h"

namespace opgen::internal {

struct AscendExports {
  const OpTable *(*find_op)(const char *name);  // By its name in YAML.
  Arguments (*infer)(const OpTable &table, const Arguments &arguments);
  void (*launch)(const OpTable &table, Arguments arguments, const Arguments &outputs);
  const Arguments *(*arguments_in_launch)(const OpTable &table);
};

extern "C" __attribute__((visibility("default"))) const AscendExports kOpgenAscendExports;

}  // namespace opgen::internal
