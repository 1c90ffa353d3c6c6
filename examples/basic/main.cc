// Prints the exclusive-or table, as a small network computes it on the simulated Ascend device.
#include <cstdio>
#include <vector>

#include "examples/basic/classifier.h"
#include "opgen/tensor.h"

int main() {
  const auto floats = [](const ShapeVector &shape, const std::vector<opgen::Number> &values) {
    return opgen::MakeTensor(mindspore::kNumberTypeFloat32, shape, values);
  };
  // One hidden unit fires for (1, 0) and the other for (0, 1); either votes for class 1.
  const example::Layer hidden = {floats({2, 2}, {8, -8, -8, 8}), floats({2}, {0, 0})};
  const example::Layer output = {floats({2, 2}, {0, 0, 1, 1}), floats({2}, {4, 0})};
  const example::Tensor inputs = floats({4, 2}, {0, 0, 0, 1, 1, 0, 1, 1});

  const std::vector<double> bits = opgen::ReadTensor(inputs);
  const std::vector<double> probabilities =
      opgen::ReadTensor(example::Classify("Ascend", hidden, output, inputs));
  for (size_t i = 0; i < bits.size(); i += 2) {
    std::printf("P(%g xor %g) = %.3f\n", bits[i], bits[i + 1], probabilities[i + 1]);
  }
}
