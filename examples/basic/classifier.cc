#include "examples/basic/classifier.h"

#include "kernel/common/pyboost/auto_generate/dense.h"
#include "kernel/common/pyboost/auto_generate/gelu.h"
#include "kernel/common/pyboost/auto_generate/softmax.h"
#include "kernel/common/pyboost/op_register.h"

namespace example {
namespace {

Tensor Apply(const std::string &device, const Layer &layer, const Tensor &input) {
  const auto dense = CREATE_PYBOOST_OP(Dense, device);
  return dense->Call(input, layer.weight, layer.bias);
}

}  // namespace

Tensor Classify(const std::string &device, const Layer &hidden, const Layer &output,
                const Tensor &features) {
  const auto gelu = CREATE_PYBOOST_OP(Gelu, device);
  const auto softmax = CREATE_PYBOOST_OP(Softmax, device);
  const auto exact = std::make_shared<mindspore::StringImm>("none");
  const auto last_axis = std::make_shared<mindspore::Int64Imm>(-1);

  const Tensor activations = gelu->Call(Apply(device, hidden, features), exact);
  return softmax->Call(Apply(device, output, activations), last_axis);
}

}  // namespace example
