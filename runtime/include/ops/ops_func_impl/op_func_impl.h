#pragma once

#include <vector>

#include "ir/primitive.h"
#include "mindapi/base/macros.h"
#include "ops/infer_info/infer_info.h"

#pragma GCC visibility push(default)
namespace mindspore::ops {

// Infers the shape and the element type of each output of an op. The defaults throw.
class OpFuncImpl {
 public:
  virtual ~OpFuncImpl();
  virtual ShapeArray InferShape(const PrimitivePtr &primitive,
                                const InferInfoPtrList &inputs) const;
  virtual std::vector<TypeId> InferType(const PrimitivePtr &primitive,
                                        const InferInfoPtrList &inputs) const;
  virtual bool GeneralInferRegistered() const { return false; }
};

}  // namespace mindspore::ops
#pragma GCC visibility pop
