// One op of an extension. Generated code defines one for each op; the code in src/ serves them all, so that
// MindSpore's costliest headers are compiled once and not once an op.
#pragma once

#include <string>
#include <vector>

#include "device_address/device_type.h"
#include "ir/signature.h"
#include "opgen/internal/argument.h"
#include "ops/op_def.h"

namespace opgen::internal {

using Tensors = std::vector<mindspore::tensor::TensorPtr>;

// Calls an op's PyBoost class for one device.
using Runner = Tensors (*)(const mindspore::ValuePtrList &values);

struct RunnerRegistration {
  RunnerRegistration(const std::string &op, mindspore::device::DeviceType device, Runner runner);
};

// It is also the `func_impl_` of its OpDef, through which MindSpore infers in a graph.
class Op final : public mindspore::ops::OpFuncImpl {
 public:
  // Both functions leave out the outputs that are written in place.
  using InferFunction = std::vector<TensorSpec> (*)(const Arguments &arguments);
  using KernelFunction = void (*)(const Arguments &arguments, const Arguments &outputs);

  // `kernel` may be null. `written` has the indexes of the arguments that the op writes to.
  Op(std::string name, const mindspore::ops::OpDef *def, InferFunction infer, KernelFunction kernel,
     std::vector<size_t> written);

  // The op of this extension with that name in YAML. Throws if there is none.
  static Op &Named(const std::string &name);

  const std::string &name() const { return name_; }
  const mindspore::ops::OpDef &def() const { return *def_; }
  bool has_kernel() const { return kernel_ != nullptr; }
  bool Writes(size_t argument) const;
  bool ReturnsSequence() const;
  // The argument that an output overwrites, or -1.
  int64_t OverwrittenBy(size_t output) const;

  // Null unless the class for that device is linked in.
  Runner RunnerFor(mindspore::device::DeviceType device) const;

  // These deal in all outputs, and turn what the author throws into Python errors that name the op.
  std::vector<TensorSpec> Infer(const Arguments &arguments) const;
  void Launch(const Arguments &arguments, const Arguments &outputs) const;

  using OpFuncImpl::InferShape;
  using OpFuncImpl::InferType;
  ShapeArray InferShape(const mindspore::PrimitivePtr &primitive,
                        const mindspore::ops::InferInfoPtrList &infos) const override;
  mindspore::ops::TypeIdList InferType(const mindspore::PrimitivePtr &primitive,
                                       const mindspore::ops::InferInfoPtrList &infos) const override;
  bool GeneralInferRegistered() const override { return true; }

 private:
  std::string name_;
  const mindspore::ops::OpDef *def_;
  InferFunction infer_;
  KernelFunction kernel_;
  std::vector<size_t> written_;
};

}  // namespace opgen::internal
