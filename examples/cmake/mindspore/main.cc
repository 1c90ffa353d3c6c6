#include <cstdio>
#include <memory>

#include "kernel/common/pyboost/auto_generate/scale.h"
#include "kernel/common/pyboost/auto_generate/square.h"
#include "kernel/common/pyboost/op_register.h"
#include "opgen/tensor.h"

int main() {
  const auto square = CREATE_PYBOOST_OP(Square, "CPU");
  const auto scale = CREATE_PYBOOST_OP(Scale, "CPU");

  const auto x = opgen::MakeTensor(mindspore::kNumberTypeFloat32, {3}, {1, 2, 3});
  const auto y = scale->Call(square->Call(x), std::make_shared<mindspore::FP32Imm>(0.5f));
  for (double value : opgen::ReadTensor(y)) std::printf("%g\n", value);
}
