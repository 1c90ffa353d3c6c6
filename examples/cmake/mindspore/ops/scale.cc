#include "demo/scale.h"

using opgen::Input, opgen::Output, opgen::TensorSpec;

TensorSpec demo::ScaleInfer(const TensorSpec &input, float) { return input; }

void demo::ScaleKernel(const Input &input, float factor, const Output &output) {
  for (int64_t i = 0; i < input.size(); ++i) output.data<float>()[i] = input.data<float>()[i] * factor;
}
