// Stands in for MindSpore's backend library. The device "Bare" has no kernels.
#pragma once

#include <functional>

#include "core.h"

#define CREATE_PYBOOST_OP(Op, device) \
  kernel::pyboost::OpFactory<kernel::pyboost::Op>::Get().Create(device, kernel::pyboost::PyBoostUtils::cur_stream_id());
#define MS_REG_PYBOOST_GRAD_OP(name, function) \
  [[maybe_unused]] static const bool k##name##Entry = (PyBoostOpExecute::GetInstance().Register(#name, function), true);

// Each kind of argument, with what the converters call it.
#define STAND_IN_CONVERTERS(X) \
  X(Int, Int64Imm) X(Float, FP32Imm) X(Bool, BoolImm) X(String, StringImm) X(Scalar, Scalar)

namespace mindspore {

struct DeviceContext {};
inline const std::string kAscendDevice = "Ascend";

enum { MS_CTX_DEVICE_ID };
struct MsContext {
  static std::unique_ptr<MsContext> GetInstance() { return std::make_unique<MsContext>(); }
  template <class T>
  T get_param(int) const {
    return {};
  }
};

struct GilReleaseWithCheck {
  GilReleaseWithCheck() {
    if (PyGILState_Check() != 0) release.emplace();
  }
  std::optional<py::gil_scoped_release> release;
};

struct CommHandle {
  void CreateEvent() { Record("CreateEvent"); }
};

namespace kernel::pyboost {

struct PyBoostUtils {
  static uint32_t cur_stream_id() { return stream; }
  static void set_cur_stream_id(uint32_t id) { stream = id; }
  static bool IsKernelModRegistered(const std::string &device, const std::string &) { return device != "Bare"; }
  static bool IsPyBoostCustomRegistered(const std::string &, const std::string &) { return false; }
  // A tuple of one, like the first input.
  static AbstractBasePtr InferByOpDef(const PrimitivePtr &, const AbstractBasePtrList &inputs) {
    return std::make_shared<abstract::AbstractTuple>(AbstractBasePtrList{inputs.at(0)});
  }
  static inline uint32_t stream = 0;
};

class OpRunner {
 public:
  OpRunner(PrimitivePtr primitive, const DeviceContext *) : primitive_(std::move(primitive)) {}
  virtual ~OpRunner() = default;
  const PrimitivePtr &primitive() const { return primitive_; }
  void set_primitive(const PrimitivePtr &primitive) { primitive_ = primitive; }
  void set_stream_id(uint32_t id) { stream_id_ = id; }
  void set_comm_handle(const std::shared_ptr<CommHandle> &) { Record("set_comm_handle"); }
  const std::vector<BaseTensorPtr> &outputs() const { return outputs_; }
  const BaseTensorPtr &output(size_t index) { return outputs_.at(index); }
  AbstractBasePtr output_abs() const { return nullptr; }
  ValueSimpleInfoPtr output_value_simple_info() const { return simple_info_; }

 protected:
  PrimitivePtr primitive_;
  uint32_t stream_id_ = 0;
  std::vector<BaseTensorPtr> outputs_;
  ValueSimpleInfoPtr simple_info_ = std::make_shared<ValueSimpleInfo>();
};

template <typename T>
class OpFactory {
 public:
  static OpFactory &Get();
  std::shared_ptr<T> Create(const std::string &device, uint32_t stream_id);
  std::map<std::string, std::shared_ptr<T> (*)()> op_creator_;
};

}  // namespace kernel::pyboost

namespace pynative {
struct BaseOpRunInfo {
  std::string op_name;
  std::string device_target;
  uint32_t stream_id = 0;
  ValuePtrList expanded_input_values;
  std::vector<InputType> input_types;
  AbstractBasePtr abstract;
  bool use_dynamic_shape_process = false;
  bool has_dynamic_output = false;
};
}  // namespace pynative

namespace session {
struct BackendOpRunInfo {
  BackendOpRunInfo(pynative::BaseOpRunInfo base, PrimitivePtr, bool, bool) : base_op_run_info(std::move(base)) {}
  pynative::BaseOpRunInfo base_op_run_info;
};
}  // namespace session

struct PyObjectRef : Value {
  explicit PyObjectRef(py::object object) : Value("a Python object"), object_(std::move(object)) {}
  py::object object_;
};

namespace utils {
template <class T>
bool isa(const ValuePtr &value) {
  return value->isa<T>();
}
template <class T>
const T &cast(const ValuePtr &value) {
  return dynamic_cast<const T &>(*value);
}
}  // namespace utils

namespace python_adapter {
struct PyAdapterCallback {
  static ValuePtr PyDataToValue(const py::object &object) {
    if (!py::isinstance<py::tuple>(object)) return std::make_shared<BaseTensor>(py::str(object));
    ValuePtrList elements;
    for (const auto &element : object) elements.push_back(PyDataToValue(py::reinterpret_borrow<py::object>(element)));
    return std::make_shared<ValueTuple>(elements);
  }
};
}  // namespace python_adapter

namespace compile {
// Like MindSpore's, it describes a single output as a tensor, whatever was inferred.
struct OpBackend {
  void Run(const std::shared_ptr<session::BackendOpRunInfo> &info, const std::string &, uint32_t, VectorRef *outputs) {
    auto &base = info->base_op_run_info;
    Record((base.has_dynamic_output ? "graph, waited for, " : "graph ") + Describe(base.expanded_input_values));
    outputs->push_back(std::make_shared<BaseTensor>("from the graph"));
    base.abstract = std::make_shared<abstract::AbstractTensor>("actual");
  }
};

inline ValuePtr RunOperation(const PrimitivePtr &, const VectorRef &args) {
  Record("interpret " + Describe(args) + " " + GilState());
  return std::make_shared<PyObjectRef>(py::make_tuple("first", "second"));
}
}  // namespace compile

namespace runtime {

enum class ProfilerModule { kPynative };
struct ProfilerEvent {
  static constexpr auto kRunOp = "kRunOp", kExecute = "kExecute", kNativeFunc = "kNativeFunc";
};
struct ProfilerRecorder {
  ProfilerRecorder(ProfilerModule, const char *event, const std::string &name, bool = false, bool = false) {
    Record(event + (" " + name));
  }
};

struct OpRunner {
  static DeviceContext *GetDeviceContext(const std::string &) { return nullptr; }
};

struct OpRunnerInfo {
  const PrimitivePtr &prim;
  const std::string &device_target;
  const ValuePtrList &inputs;
  const AbstractBasePtrList &inputs_abs;
  const std::vector<InputType> &inputs_mask;
  AbstractBasePtr output_abs;
  ValueSimpleInfoPtr output_value_simple_info = nullptr;
};

struct ValueConverter {
#define X(Name, Type)                                                                       \
  static Type##Ptr To##Name(const ValuePtr &value) { return std::make_shared<Type>(value->text); } \
  static std::optional<Type##Ptr> To##Name##Optional(const ValuePtr &value) {               \
    return value->isa<None>() ? std::nullopt : std::optional(To##Name(value));              \
  }
  STAND_IN_CONVERTERS(X) X(Tensor, BaseTensor) X(ValueTuple, ValueTuple)
#undef X
  template <class T>
  static T ContiguousTensorValue(const std::string &, const T &value) {
    return value;
  }
};

using Func = std::function<void(OpRunnerInfo *, VectorRef *)>;
template <class T>
T FuncCast(const Func &function) {
  return function;
}

class PyBoostOpExecute {
 public:
  static PyBoostOpExecute &GetInstance();
  void Register(const std::string &name, Func entry) { grad_op_func_map_[name] = std::move(entry); }
  bool IsPyBoostOpRegistered(const std::string &name);
  void Execute(OpRunnerInfo *, VectorRef *);
  void RunPyBoostCall(OpRunnerInfo *, VectorRef *);
  void RunOpDeprecated(OpRunnerInfo *, VectorRef *);

 private:
  void RunOpInVm(OpRunnerInfo *, VectorRef *);

  compile::OpBackend op_backend_;
  std::map<std::string, Func> grad_op_func_map_;
};

}  // namespace runtime
}  // namespace mindspore
