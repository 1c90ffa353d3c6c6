#include "demo/square.h"

using opgen::Input, opgen::Output, opgen::TensorSpec;

TensorSpec demo::SquareInfer(const TensorSpec &input) { return input; }

void demo::SquareKernel(const Input &input, const Output &output) {
  const float *values = input.data<float>();
  for (int64_t i = 0; i < input.size(); ++i) output.data<float>()[i] = values[i] * values[i];
}
