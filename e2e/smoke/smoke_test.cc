// Calls an op from the root package, one from a genrule and one from another repository.
#include <cstdio>
#include <vector>

#include "kernel/common/pyboost/auto_generate/negate.h"
#include "kernel/common/pyboost/auto_generate/triple.h"
#include "kernel/common/pyboost/auto_generate/twice.h"
#include "kernel/common/pyboost/op_register.h"
#include "opgen/tensor.h"

int main() {
  const auto twice = CREATE_PYBOOST_OP(Twice, "Ascend");
  const auto triple = CREATE_PYBOOST_OP(Triple, "Ascend");
  const auto negate = CREATE_PYBOOST_OP(Negate, "Ascend");

  const auto input = opgen::MakeTensor(mindspore::kNumberTypeFloat32, {2}, {1, -2});
  const auto values = opgen::ReadTensor(negate->Call(triple->Call(twice->Call(input))));
  std::printf("%g %g\n", values[0], values[1]);
  return values == std::vector<double>{-6, 12} ? 0 : 1;
}
