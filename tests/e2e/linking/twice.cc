#include "team/scale.h"

void team::ScaleKernel(const opgen::Input &input, const opgen::Output &output) {
  output.data<float>()[0] = input.data<float>()[0] * 2;
}
