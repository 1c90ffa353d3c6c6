#pragma once

#include <string>

#include "ir/base_tensor.h"

namespace example {

using Tensor = mindspore::tensor::BaseTensorPtr;

struct Layer {
  Tensor weight;  // [outputs, inputs]
  Tensor bias;    // [outputs]
};

// Runs a two-layer perceptron on `device`, and gives each row of `features` its class
// probabilities.
Tensor Classify(const std::string &device, const Layer &hidden, const Layer &output,
                const Tensor &features);

}  // namespace example
