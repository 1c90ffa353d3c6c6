#include "advanced_ops/pyboost/cube.h"
#include "advanced_ops/pyboost/every_other.h"
#include "advanced_ops/pyboost/fourth_power.h"
#include "advanced_ops/pyboost/square.h"
#include "custom_op_api.h"

namespace mindspore::kernel::pyboost {

void CubeCPUCustomize(const std::shared_ptr<OpRunner> &op, const tensor::TensorPtr &x) {
  OpRunner::InferOpOutput(op, x);
  const auto squares = CREATE_PYBOOST_OP(MySquare, device::DeviceType::kCPU)->Call(x);
  PyBoostUtils::PrepareOpInputs(op->device_context(), op->stream_id(), x);
  PyBoostUtils::PrepareOpOutputs(op->device_context(), op->stream_id(), op->outputs());
  PyBoostUtils::DispatchRun(std::make_shared<runtime::PyBoostDeviceTask>([op, x, squares] {
    PyBoostUtils::MallocOpInputs(op->device_context(), x);
    PyBoostUtils::MallocOpOutputs(op->device_context(), op->outputs());
    const auto data = [](const auto &t) { return static_cast<float *>(t->device_address()->GetMutablePtr()); };
    for (size_t i = 0; i < x->DataSize(); ++i) data(op->output(0))[i] = data(squares)[i] * data(x)[i];
  }));
}

void FourthPowerCPUCustomize(const std::shared_ptr<OpRunner> &op, const tensor::TensorPtr &x) {
  const auto squares = CREATE_PYBOOST_OP(MySquare, device::DeviceType::kCPU)->Call(x);
  op->set_outputs({CREATE_PYBOOST_OP(MySquare, device::DeviceType::kCPU)->Call(squares)});
}

}  // namespace mindspore::kernel::pyboost

namespace mindspore::ops {

TensorStorageInfoPtrList EveryOtherBasicTypeCalc(const tensor::TensorPtr &x, const int64_t &start) {
  const ShapeVector shape = {(x->shape().at(0) - start + 1) / 2};
  return {std::make_shared<TensorStorageInfo>(shape, ShapeVector{2}, start, x->shape(), ShapeVector{1}, false)};
}

class TwiceFuncImpl : public OpFuncImpl {
 public:
  ShapeArray InferShape(const PrimitivePtr &, const InferInfoPtrList &infos) const override {
    return {infos[0]->GetShape()};
  }
  TypeIdList InferType(const PrimitivePtr &, const InferInfoPtrList &infos) const override {
    return {infos[0]->GetType()};
  }
  bool GeneralInferRegistered() const override { return true; }
};

TwiceFuncImpl twice_infer;
OpFuncImpl &gCustom_twiceFuncImpl = twice_infer;

}  // namespace mindspore::ops

namespace {

class TwiceRunner : public ms::pynative::PyboostRunner {
 public:
  explicit TwiceRunner(float shift) : PyboostRunner("twice"), shift_(shift) {}

  void LaunchKernel() override {
    const float *x = inputs()[0].data_ptr<float>();
    float *out = outputs()[0].data_ptr<float>();
    for (size_t i = 0; i < inputs()[0].numel(); ++i) out[i] = 2 * x[i] + shift_;
  }

 private:
  float shift_;
};

ms::Tensor Twice(const ms::Tensor &x, float shift) {
  ms::Tensor out(x.data_type(), x.shape());
  std::make_shared<TwiceRunner>(shift)->Run({x}, {out});
  return out;
}

}  // namespace

PYBIND11_MODULE(MS_EXTENSION_NAME, module) { module.def("twice", PYBOOST_CALLER(1, Twice)); }
