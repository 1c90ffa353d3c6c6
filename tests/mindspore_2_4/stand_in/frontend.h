// Stands in for what MindSpore's _c_expression gives the bindings and the native gradient functions.
#pragma once

#include "backend.h"

namespace mindspore {

struct PrimitiveFunctionAdapter {
  virtual ~PrimitiveFunctionAdapter() = default;
  virtual std::string name() { return attached->name(); }
  void set_attached_primitive_function(const PrimitivePtr &primitive) { attached = primitive; }
  PrimitivePtr attached;
};

namespace hal {
struct CommHandlePy {
  explicit CommHandlePy(const DeviceContext *) {}
  std::shared_ptr<CommHandle> comm_handle() const { return std::make_shared<CommHandle>(); }
};
}  // namespace hal

namespace stub {
// The stub is the text of its type.
inline std::pair<py::object, ValuePtr> MakeTopNode(const TypePtr &type) { return {py::str(type->text), type}; }
}  // namespace stub

namespace common {
struct AnfAlgo {
  static ValuePtrList TransformVectorRefToMultiValue(const VectorRef &values) {
    for (const auto &value : values) {
      if (!value->isa<BaseTensor>()) MS_LOG(EXCEPTION) << value->text << " is no tensor";
    }
    return values;
  }
};
}  // namespace common

namespace expander {
struct Emitter {
  virtual ~Emitter() = default;
};
struct FuncNode {
  FuncNode(ValuePtr value, AbstractBasePtr abstract, InputType, Emitter *emitter)
      : value_(std::move(value)), abstract_(std::move(abstract)), emitter_(emitter) {}
  ValuePtr Value() const { return value_; }
  AbstractBasePtr abstract() const { return abstract_; }
  InputType input_type() const { return InputType::kOpOutput; }
  Emitter *emitter() const { return emitter_; }

  ValuePtr value_;
  AbstractBasePtr abstract_;
  Emitter *emitter_;
};
using NodePtr = std::shared_ptr<FuncNode>;
using NodePtrList = std::vector<NodePtr>;
}  // namespace expander

namespace pynative {

inline std::string current_device = "CPU";

namespace autograd {
struct FuncBuilder : expander::Emitter {
  ValuePtr FillZeros(const ValuePtr &, const AbstractBasePtr &) { return std::make_shared<BaseTensor>("zeros"); }
};
}  // namespace autograd

struct FrontendOpRunInfo {
  struct GradInfo {
    PrimitivePtr op_prim;
  };
  BaseOpRunInfo base_op_run_info;
  std::unique_ptr<GradInfo> op_grad_info = std::make_unique<GradInfo>();
  std::vector<Signature> signatures;
  std::vector<ops::Dtype> source_type;
  ValuePtr stub_output;
  bool requires_grad = true;
};
using FrontendOpRunInfoPtr = std::shared_ptr<FrontendOpRunInfo>;

inline TypePtr PredictOutType(const FrontendOpRunInfoPtr &info) {
  if (info->base_op_run_info.op_name == "SampleTenOutputs") MS_LOG(EXCEPTION) << "too many outputs to predict";
  return std::make_shared<Value>("predicted");
}

struct FrontendTask {
  FrontendTask(std::function<void(const FrontendOpRunInfoPtr &)> run, FrontendOpRunInfoPtr info)
      : run(std::move(run)), info(std::move(info)) {}
  std::function<void(const FrontendOpRunInfoPtr &)> run;
  FrontendOpRunInfoPtr info;
};
inline void DispatchOp(const std::shared_ptr<FrontendTask> &task) { task->run(task->info); }

struct Converter {
  explicit Converter(const ops::OpDef *definition) : definition(definition) {}
  void Parse(const py::list &args) const {
    if (args.size() != definition->args_.size()) MS_LOG(EXCEPTION) << "wrong number of arguments";
  }
  std::vector<ops::Dtype> source_type() const { return {}; }
#define X(Name, Type)                                                                      \
  template <class Container = void>                                                        \
  Type##Ptr To##Name(const py::list &args, size_t index) const {                           \
    return std::make_shared<Type>(std::string(py::str(args[index])));                      \
  }                                                                                        \
  template <class Container = void>                                                        \
  std::optional<Type##Ptr> To##Name##Optional(const py::list &args, size_t index) const {  \
    return args[index].is_none() ? std::nullopt : std::optional(To##Name(args, index));    \
  }
  STAND_IN_CONVERTERS(X) X(Tensor, BaseTensor) X(Dtype, Int64Imm)
  X(TensorList, ValueTuple) X(IntList, ValueTuple) X(FloatList, ValueTuple) X(BoolList, ValueTuple)
#undef X
  const ops::OpDef *definition;
};

namespace PyNativeAlgo {

struct Common {
  template <class T>
  static T ConvertStubNodeToTensor(const T &value, bool /*contiguous*/, bool /*requires_grad*/) {
    return value;
  }
  template <class T>
  static T ConvertStubNodeToValueTuple(const T &value, bool /*contiguous*/, bool /*requires_grad*/) {
    return value;
  }
};

struct AutoGrad {
  static void CacheOutputAbstract(const ValuePtr &, const AbstractBasePtr &) {}
};

struct PyBoost {
  using OpPtr = std::shared_ptr<kernel::pyboost::OpRunner>;

  static FrontendOpRunInfoPtr Init(const PrimitivePtr &prim, const py::list &) {
    auto info = std::make_shared<FrontendOpRunInfo>();
    info->op_grad_info->op_prim = prim;
    info->base_op_run_info.op_name = prim->name();
    info->base_op_run_info.device_target = current_device;
    info->base_op_run_info.stream_id = 7;
    return info;
  }
  static PrimitivePtr ConvertPrimitive(const py::object &name) { return std::make_shared<Primitive>(py::str(name)); }
  static py::object RunPyFunction(const PrimitivePtr &prim, const py::list &args) {
    return py::make_tuple("RunPyFunction", prim->name(), args);
  }
  template <size_t kGroups, class... T>
  static std::tuple<T...> SetPyBoostCastForInputs(const FrontendOpRunInfoPtr &,
                                                  const std::vector<std::vector<size_t>> &, T... inputs) {
    return {inputs...};
  }
  static ValuePtr OptionalToValue(const ValuePtr &value) { return value; }
  template <class T>
  static ValuePtr OptionalToValue(const std::optional<T> &value) {
    return value ? *value : kNone;
  }
  static void DataSyncForGraph(const OpPtr &, ValuePtrList &&) {}
  static void UpdateOpRunInfo(const OpPtr &, const FrontendOpRunInfoPtr &) { Record("UpdateOpRunInfo"); }
  static void DoGrad(const OpPtr &, const FrontendOpRunInfoPtr &, ValuePtrList &&inputs) {
    Record("DoGrad " + Describe(inputs));
  }
};

}  // namespace PyNativeAlgo
}  // namespace pynative
}  // namespace mindspore
