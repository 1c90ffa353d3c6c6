#include <cstdio>

#include "kernel/common/pyboost/auto_generate/scale.h"
#include "kernel/common/pyboost/op_register.h"
#include "opgen/tensor.h"

int main() {
  const auto scale = CREATE_PYBOOST_OP(Scale, "Ascend");
  std::printf("%g\n", opgen::ReadTensor(scale->Call(opgen::MakeTensor(mindspore::kNumberTypeFloat32, {1}, {10})))[0]);
}
