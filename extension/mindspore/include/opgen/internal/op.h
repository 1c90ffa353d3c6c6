// One op of an extension. It is made from the op's table, and the adapter serves them all, so that
// MindSpore's costliest headers are compiled once and not once an op.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "opgen/internal/op_table.h"
#include "opgen/release/ops.h"

namespace opgen::internal {

using Tensors = std::vector<mindspore::tensor::TensorPtr>;

// Calls an op's PyBoost class for one device.
using Runner = Tensors (*)(const mindspore::ValuePtrList &values);

void RegisterRunner(const OpTable &table, mindspore::device::DeviceType device, Runner runner);

// Runs an op without a class: its kernel on the CPU, or its aclnn kernel on Ascend.
Tensors RunTable(const OpTable &table, mindspore::device::DeviceType device, const mindspore::ValuePtrList &values);

// It is also the `func_impl_` of its OpDef, through which MindSpore infers in a graph.
class Op final : public mindspore::ops::OpFuncImpl {
 public:
  // Registers an OpDef, unless the op takes a built-in one's place.
  explicit Op(const OpTable &table);

  // All of this extension's, by their names in YAML.
  static const std::map<std::string, Op *> &All();
  // The op of this extension with that name in YAML. Throws if there is none.
  static Op &Named(const std::string &name);
  // The op of this extension that MindSpore knows by that name, or null.
  static const Op *WithClass(const std::string &class_name);

  const OpTable &table() const { return table_; }
  const std::string &name() const { return name_; }
  const mindspore::ops::OpDef &def() const { return def_; }
  bool is_built_in() const { return table_.infer == nullptr; }
  bool has_kernel() const { return table_.kernel != nullptr; }

  // Null unless the class for that device is linked in.
  Runner RunnerFor(mindspore::device::DeviceType device) const;

  using OpFuncImpl::InferShape;
  using OpFuncImpl::InferType;
  ShapeArray InferShape(const mindspore::PrimitivePtr &primitive,
                        const mindspore::ops::InferInfoPtrList &infos) const override;
  mindspore::ops::TypeIdList InferType(const mindspore::PrimitivePtr &primitive,
                                       const mindspore::ops::InferInfoPtrList &infos) const override;
  bool GeneralInferRegistered() const override { return true; }

 private:
  const OpTable &table_;
  std::string name_;
  mindspore::ops::OpDef def_;
};

}  // namespace opgen::internal
