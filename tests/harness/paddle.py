"""Just enough of Paddle to compile generated code, which takes 12 seconds a file with the real headers."""

PADDLE_HEADERS = [
    f"paddle/fluid/pir/dialect/operator/{name}"
    for name in ("ir/manual_op.h", "ir/pd_op.h", "utils/shape_analysis_utils.h")
]

LIGHT_HEADER = """\
#pragma once
#include <vector>
namespace common::errors { int Unimplemented(const char*, ...); }
#define PADDLE_THROW(error) throw error
namespace symbol { struct ShapeOrDataDimExprs {}; }
namespace pir {
using Shapes = std::vector<symbol::ShapeOrDataDimExprs>;
struct Operation { int attributes(); };
struct InferSymbolicShapeCacheKey { InferSymbolicShapeCacheKey(const char*, Shapes, int); };
struct InferSymbolicShapeContext { void SetOpInferSymbolicShapeCache(InferSymbolicShapeCacheKey, Shapes); };
int GetOrderedOriginalAttributes(const char*, int);
}
namespace paddle::dialect {
using Getter = symbol::ShapeOrDataDimExprs(void*, void*, int);
Getter GetInputShape, GetOutputShape, GetGradVarShapeFromInput, GetGradVarShapeFromOutput;
}
"""
