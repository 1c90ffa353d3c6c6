#include <cstdio>

#include "kernel/common/pyboost/auto_generate/negate.h"
#include "kernel/common/pyboost/auto_generate/same.h"
#include "kernel/common/pyboost/auto_generate/same_too.h"
#include "kernel/common/pyboost/auto_generate/triple.h"
#include "kernel/common/pyboost/op_register.h"
#include "op_def/auto_generate/gen_ops_def.h"
#include "opgen/tensor.h"
#include "sharded/op_register.h"

[[gnu::visibility("default")]] int Call() {
  mindspore::kernel::pyboost::RegisterSharded();
  const auto negate = CREATE_PYBOOST_OP(Negate, "Ascend");
  const auto same = CREATE_PYBOOST_OP(Same, "Ascend");
  const auto same_too = CREATE_PYBOOST_OP(SameToo, "Ascend");
  const auto triple = CREATE_PYBOOST_OP(Triple, "Ascend");
  const auto input = opgen::MakeTensor(mindspore::kNumberTypeFloat32, {2}, {1, -2});
  const auto values = opgen::ReadTensor(negate->Call(same->Call(same_too->Call(triple->Call(input)))));
  std::printf("%g %g\n", values[0], values[1]);
  return mindspore::ops::GetOpDef("Same") == &mindspore::ops::gSame ? 0 : 1;
}
