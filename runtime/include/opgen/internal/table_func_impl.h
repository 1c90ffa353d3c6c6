// Not public API. Serves the ops that are written against opgen/kernel.h.
#pragma once

#include <vector>

#include "opgen/internal/op_table.h"
#include "ops/ops_func_impl/op_func_impl.h"

#pragma GCC visibility push(default)
namespace opgen::internal {

// Infers with the table's infer function. Constructing one makes the table's kernel, if it has one,
// the op's kernel on every device.
class TableFuncImpl final : public mindspore::ops::OpFuncImpl {
 public:
  explicit TableFuncImpl(const OpTable &table);
  ~TableFuncImpl() override;

  ShapeArray InferShape(const mindspore::PrimitivePtr &primitive,
                        const mindspore::ops::InferInfoPtrList &inputs) const override;
  std::vector<mindspore::TypeId> InferType(
      const mindspore::PrimitivePtr &primitive,
      const mindspore::ops::InferInfoPtrList &inputs) const override;
  bool GeneralInferRegistered() const override;

 private:
  const OpTable &table_;
};

}  // namespace opgen::internal
#pragma GCC visibility pop
