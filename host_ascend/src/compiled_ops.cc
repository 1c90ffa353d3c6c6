// Ops that have no aclnn kernel, which CANN compiles as they are called. The stand-in has the few that a
// small training step needs, and follows any other as far as the call that says its name.
#include "host_ascend/src/arithmetic.h"
#include "host_ascend/src/handles.h"
#include "host_ascend/src/trace.h"
#include "opgen/internal/aclnn_entry.h"

namespace opgen::host_ascend {
namespace {

struct Buffer {
  char *data;
};
using Tensors = std::vector<Tensor>;  // An op's inputs, and then its output.
using Attributes = std::shared_ptr<std::map<std::string, double>>;

[[noreturn]] void Lacks(const char *op) { Fail(op, "this op has no aclnn kernel, and the stand-in cannot compile it"); }

int SetAttribute(const char *call, void *attributes, const char *name, double value) {
  (*Handles<Attributes>::Live().Get(call, attributes))[name] = value;
  return 0;
}

Tensor TensorOf(const char *call, void *description, void *buffer) {
  Tensor tensor = Handles<Tensor>::Live().Get(call, description);
  if (tensor.type == nullptr) Fail(call, "the stand-in lacks the element type of a tensor");
  tensor.storage = Handles<Buffer>::Live().Get(call, buffer).data;
  return tensor;
}

void Sgd(const Tensors &inputs, const Attributes &given) {
  const auto &attributes = *given;
  const Tensor &weights = inputs.at(0), &gradients = inputs.at(1), &velocities = inputs.at(3), &is_new = inputs.at(5);
  const Number rate = inputs[2][0], momentum = inputs[4][0];
  for (int64_t i = 0, size = weights.size(); i < size; ++i) {
    Number step = gradients[i] + attributes.at("weight_decay") * weights[i];
    if (momentum != 0) {
      velocities.Set(i, is_new[i] > 0 ? step : momentum * velocities[i] + (1 - attributes.at("dampening")) * step);
      is_new.Set(i, 0);
      step = attributes.at("nesterov") != 0 ? step + momentum * velocities[i] : velocities[i];
    }
    weights.Set(i, weights[i] - rate * step);
  }
  Copy(weights, inputs.back());
}

void Identity(const Tensors &tensors, const Attributes &) { Copy(tensors.front(), tensors.back()); }

void AddN(const Tensors &tensors, const Attributes &) {
  Copy(tensors.front(), tensors.back());
  for (size_t i = 1; i + 1 < tensors.size(); ++i) AddScaled(tensors.back(), tensors[i], 1, tensors.back());
}

void AssignAdd(const Tensors &tensors, const Attributes &) {
  AddScaled(tensors[0], tensors[1], 1, tensors[0]);
  Copy(tensors[0], tensors.back());
}

void BiasAdd(const Tensors &tensors, const Attributes &) {
  Require(tensors[0].shape.size() == 2, "the stand-in adds a bias only to a matrix");
  AddScaled(tensors[0], tensors[1], 1, tensors.back());
}

void BiasAddGrad(const Tensors &tensors, const Attributes &) {
  Require(tensors[0].shape.size() == 2, "the stand-in adds a bias only to a matrix");
  Sum(tensors[0], {0}, tensors.back(), false);
}

void RealDiv(const Tensors &tensors, const Attributes &) {
  Map(tensors.back(), std::divides<>(), tensors[0], tensors[1]);
}

void Slice(const Tensors &tensors, const Attributes &) {
  Tensor part = tensors[0];
  part.shape = tensors.back().shape;
  for (size_t i = 0; i < part.shape.size(); ++i) part.offset += static_cast<int64_t>(tensors[1][i]) * part.strides[i];
  Copy(part, tensors.back());
}

template <bool kIsMean>
void Reduce(const Tensors &tensors, const Attributes &) {
  Axes axes;
  for (int64_t i = 0; i < tensors.at(1).size(); ++i) axes.push_back(tensors[1][i]);
  Sum(tensors[0], axes, tensors.back(), kIsMean);
}

const std::map<std::string, void (*)(const Tensors &, const Attributes &)> kOps = {
    {"AddN", AddN},         {"AssignAdd", AssignAdd}, {"BiasAdd", BiasAdd},         {"BiasAddGrad", BiasAddGrad},
    {"Identity", Identity}, {"RealDiv", RealDiv},     {"ReduceMean", Reduce<true>}, {"ReduceSum", Reduce<false>},
    {"SGD", Sgd},           {"Slice", Slice},         {"TensorMove", Identity},
};

}  // namespace

OPGEN_CANN_API void *aclCreateTensorDesc(int type, int rank, const int64_t *extents, int format) {
  const Shape shape(extents, extents + rank);
  return Handles<Tensor>::Live().Add(
      {FindElementType(type), shape, internal::RowMajorStrides(shape), 0, format, nullptr});
}
OPGEN_CANN_API void *aclCreateDataBuffer(char *data) { return Handles<Buffer>::Live().Add({data}); }
OPGEN_CANN_API void *aclopCreateAttr() {
  return Handles<Attributes>::Live().Add(std::make_shared<Attributes::element_type>());
}

OPGEN_CANN_API void aclDestroyTensorDesc(void *tensor) { Handles<Tensor>::Live().Remove(__func__, tensor); }
OPGEN_CANN_API int aclDestroyDataBuffer(void *buffer) {
  Handles<Buffer>::Live().Remove(__func__, buffer);
  return 0;
}

OPGEN_CANN_API int aclopSetAttrBool(void *to, const char *name, uint8_t value) {
  return SetAttribute(__func__, to, name, value);
}
OPGEN_CANN_API int aclopSetAttrFloat(void *to, const char *name, float value) {
  return SetAttribute(__func__, to, name, value);
}

OPGEN_CANN_API int aclopCompileAndExecute(const char *op, int input_count, void *const *inputs, void *const *input_data,
                                          int, void *const *outputs, void *const *output_data, void *attributes) {
  return StatusOf([&] {
    const Attributes given = attributes == nullptr ? nullptr : Handles<Attributes>::Live().Get(op, attributes);
    const auto found = kOps.find(op);
    if (found == kOps.end()) Lacks(op);
    Tensors tensors;
    for (int i = 0; i < input_count; ++i) tensors.push_back(TensorOf(op, inputs[i], input_data[i]));
    tensors.push_back(TensorOf(op, outputs[0], output_data[0]));
    Values values;
    for (const Tensor &tensor : tensors) values.push_back(std::make_shared<Tensor>(tensor));
    Trace(op, values);
    found->second(tensors, given);
  });
}
OPGEN_CANN_API int aclopCompileAndExecuteV2(const char *op) {
  return StatusOf([op] { Lacks(op); });
}

// The ops above read no attributes of these types, know no formats, and need no memory of their own.
OPGEN_SUCCEEDS(aclopSetAttrDataType)
OPGEN_SUCCEEDS(aclopSetAttrInt)
OPGEN_SUCCEEDS(aclopSetAttrListInt)
OPGEN_SUCCEEDS(aclopSetAttrListFloat)
OPGEN_SUCCEEDS(aclopSetAttrString)
OPGEN_SUCCEEDS(aclrtAllocatorSetObjToDesc)
OPGEN_SUCCEEDS(aclrtAllocatorSetAllocFuncToDesc)
OPGEN_SUCCEEDS(aclrtAllocatorSetFreeFuncToDesc)
OPGEN_SUCCEEDS(aclrtAllocatorSetAllocAdviseFuncToDesc)
OPGEN_SUCCEEDS(aclrtAllocatorSetGetAddrFromBlockFuncToDesc)
OPGEN_SUCCEEDS(aclrtAllocatorRegister)
OPGEN_SUCCEEDS(aclrtAllocatorUnregister)
OPGEN_SUCCEEDS(aclrtAllocatorDestroyDesc)
OPGEN_SUCCEEDS(aclSetCompileopt)
OPGEN_SUCCEEDS(aclopSetCompileFlag)
OPGEN_SUCCEEDS(aclSetTensorConst)
OPGEN_SUCCEEDS(aclSetTensorDescName)
OPGEN_SUCCEEDS(aclSetTensorFormat)
OPGEN_SUCCEEDS(aclSetTensorPlaceMent)
OPGEN_SUCCEEDS(aclSetTensorShape)

}  // namespace opgen::host_ascend

#pragma GCC visibility push(default)
namespace ge {

int GEInitialize(const std::map<std::string, std::string> &) { return 0; }
int GEFinalize() { return 0; }

// MindSpore makes one for each kind of op, to ask for the defaults of its attributes. Those of the ops above are zero.
class Operator {
 public:
  virtual ~Operator() = default;
  int GetAttr(const char *name, bool &value) const;
  int GetAttr(const char *name, float &value) const;
  int GetAttr(const char *name, int64_t &value) const;
  int GetAttr(const std::string &name, std::string &value) const;

  std::shared_ptr<void> implementation;
};

int Operator::GetAttr(const char *, bool &value) const { return value = false; }
int Operator::GetAttr(const char *, float &value) const { return value = 0; }
int Operator::GetAttr(const char *, int64_t &value) const { return value = 0; }
int Operator::GetAttr(const std::string &, std::string &) const { return 0; }

struct OperatorFactory {
  static Operator CreateOperator(const char *name, const char *op);
  static bool IsExistOp(const char *op);
};

bool OperatorFactory::IsExistOp(const char *) { return true; }
Operator OperatorFactory::CreateOperator(const char *, const char *) { return {}; }

}  // namespace ge
#pragma GCC visibility pop
