#pragma once

#include "examples/paddle/shape_caches/members.h"
#include "paddle/pir/include/core/op_base.h"
#include "paddle/pir/include/dialect/shape/interface/infer_symbolic_shape/cache_grad_op_symbolic_shape.h"

namespace paddle::dialect {

class BlendOp : public pir::Op<BlendOp, pir::CacheGradOpSymbolicShapeInterface> {
 public:
  using Op::Op;
  static const char* name() { return "pd_op.blend"; }

  OPGEN_PADDLE_MEMBERS(BlendOp);
};

}  // namespace paddle::dialect
