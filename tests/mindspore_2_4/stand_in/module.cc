// A Python module of the code generated from sample.yaml, over the stand-ins. Its op classes record their calls.
#include "frontend.h"

namespace mindspore::ops {
using SampleEveryTypeFuncImpl = OpFuncImpl;
using SampleEveryOptionalFuncImpl = OpFuncImpl;
using SampleNullaryFuncImpl = OpFuncImpl;
using SamplePiecesExtFuncImpl = OpFuncImpl;
using SampleInplaceFuncImpl = OpFuncImpl;
using SampleTenOutputsFuncImpl = OpFuncImpl;
using SampleViewFuncImpl = OpFuncImpl;
using SampleViewViewFuncImpl = OpFuncImpl;
using SampleSendFuncImpl = OpFuncImpl;
using SampleDisabledFuncImpl = OpFuncImpl;
using SampleGraphOnlyFuncImpl = OpFuncImpl;
}  // namespace mindspore::ops

#include "generated_sources.h"

namespace mindspore {
namespace {

template <class Op, class Call>
struct Recording;

template <class Op, class Result, class... Args>
struct Recording<Op, Result (Op::*)(Args...)> : Op {
  Recording() : Op(std::make_shared<Primitive>(Op::op_name()), nullptr) {}

  Result Call(Args... args) override {
    const auto given = Describe({pynative::PyNativeAlgo::PyBoost::OptionalToValue(args)...});
    Record(this->primitive_->name() + given + " on stream " + std::to_string(this->stream_id_) + " " + GilState());
    this->outputs_ = {std::make_shared<BaseTensor>("from the class")};
    return {};
  }
};

template <class Op>
void Implement(const char *device) {
  kernel::pyboost::OpFactory<Op>::Get().op_creator_[device] = []() -> std::shared_ptr<Op> {
    return std::make_shared<Recording<Op, decltype(&Op::Call)>>();
  };
}

// These two run SamplePiecesExt on a tensor and 2, and give the texts of the output and its abstract.
py::tuple Execute(const std::string &tensor) {
  const ValuePtrList inputs{std::make_shared<BaseTensor>(tensor), std::make_shared<Int64Imm>("2")};
  const AbstractBasePtrList abstracts{std::make_shared<abstract::AbstractTensor>(tensor)};
  const std::vector<InputType> mask;
  runtime::OpRunnerInfo info{prim::kPrimSamplePiecesExt, pynative::current_device, inputs, abstracts, mask, nullptr};
  VectorRef results;
  runtime::PyBoostOpExecute::GetInstance().Execute(&info, &results);
  const auto &simple = info.output_value_simple_info;
  const auto abstract = simple ? TransformValueSimpleInfoToAbstract(*simple) : info.output_abs;
  return py::make_tuple(Describe(common::AnfAlgo::TransformVectorRefToMultiValue(results)), abstract->text);
}

py::tuple Native(const std::string &tensor) {
  pynative::autograd::FuncBuilder builder;
  const auto node = [&](const ValuePtr &value) {
    const auto abstract = std::make_shared<abstract::AbstractTensor>(value->text);
    return std::make_shared<expander::FuncNode>(value, abstract, InputType::kOpOutput, &builder);
  };
  pynative::NativeFunc::set_device_target(pynative::current_device);
  const auto result = pynative::NativeFunc::SamplePiecesExt(
    node(tensor == "None" ? kNone : std::make_shared<BaseTensor>(tensor)), node(std::make_shared<Int64Imm>("2")));
  return py::make_tuple(result->Value()->text, result->abstract()->text);
}

}  // namespace

PYBIND11_MODULE(_c_expression, m) {
  using namespace kernel::pyboost;
  Implement<SampleEveryType>("CPU");
  Implement<SampleEveryOptional>("CPU");
  Implement<SampleNullary>("CPU");
  Implement<SamplePiecesExt>("CPU");
  Implement<SampleInplace>("CPU");
  Implement<SampleTenOutputs>("CPU");
  Implement<SampleSend>("Ascend");

  py::class_<PrimitiveFunctionAdapter, std::shared_ptr<PrimitiveFunctionAdapter>>(m, "PrimitiveFunction_")
    .def_property_readonly("name", &PrimitiveFunctionAdapter::name)
    .def("is_attached", [](const PrimitiveFunctionAdapter &adapter) { return adapter.attached != nullptr; });
  py::class_<hal::CommHandlePy, std::shared_ptr<hal::CommHandlePy>>(m, "CommHandle");
  pynative::RegisterPyBoostFunction(&m);

  m.def("use_device", [](const std::string &device) { pynative::current_device = device; });
  m.def("take_events", [] { return std::exchange(events, ""); });
  m.def("stream", &PyBoostUtils::cur_stream_id);
  m.def("execute", &Execute);
  m.def("native", &Native);
}

}  // namespace mindspore
