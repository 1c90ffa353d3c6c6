#include "examples/basic/classifier.h"

#include "tests/cc/check.h"
#include "tests/cc/values.h"

namespace opgen::testing {
namespace {

TEST(GivesTheProbabilitiesOfEachRow) {
  const example::Layer hidden = {Floats({1, 2}, {1, -1}), Floats({1}, {0})};
  const example::Layer output = {Floats({2, 1}, {0, 1}), Floats({2}, {0, 0})};
  const auto result = example::Classify("Ascend", hidden, output, Floats({2, 2}, {3, 3, 2, 1}));
  // The second row's logits are 0 and gelu(1) = 0.841345.
  CHECK_TENSOR(result, Floats({2, 2}, {0.5, 0.5, 0.301252, 0.698748}));
}

}  // namespace
}  // namespace opgen::testing
