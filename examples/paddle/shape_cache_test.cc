// Calls generated methods, and checks which shapes they read and cache.
//
// The functions that they call live in libpaddle.so, which loads only into Python. So this file defines those
// as recorders: each shape is a symbol that says where it came from.

#include <cstdio>
#include <cstdlib>
#include <deque>

#include "examples/paddle/blend_op.h"
#include "paddle/fluid/pir/dialect/operator/ir/pd_op.h"
#include "paddle/fluid/pir/dialect/operator/utils/shape_analysis_utils.h"

#define EXPECT(...) ((__VA_ARGS__) ? void() : (std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__), std::exit(1)))

namespace {

using Shape = symbol::ShapeOrDataDimExprs;
using Names = std::vector<std::string>;

struct {
  std::string grad_op, attributes_of;
  Names inputs, outputs;
} cached;

const Shape& Named(const std::string& kind, int index) {
  static std::deque<Shape> shapes;
  const std::vector<symbol::DimExpr> dims = {symbol::DimExpr(kind + " " + std::to_string(index))};
  return shapes.emplace_back(symbol::TensorShapeOrDataDimExprs(dims));
}

Names NamesOf(const std::vector<Shape>& shapes) {
  Names names;
  for (const Shape& shape : shapes) names.push_back(shape.shape()[0].Get<std::string>());
  return names;
}

// Only libpaddle.so can construct these two. The methods just pass them on, so storage is enough.
template <typename T>
T* Placeholder() {
  alignas(T) static char storage[sizeof(T)];
  return reinterpret_cast<T*>(storage);
}

template <typename Op>
void Run() {
  cached = {};
  Op(Placeholder<pir::Operation>()).CacheGradOpSymbolicShape(Placeholder<pir::InferSymbolicShapeContext>());
}

}  // namespace

namespace paddle::dialect {

using Context = const pir::InferSymbolicShapeContext*;
const Shape& GetInputShape(Context, pir::Operation*, int index) { return Named("input", index); }
const Shape& GetOutputShape(Context, pir::Operation*, int index) { return Named("output", index); }
Shape GetGradVarShapeFromOutput(Context, pir::Operation*, int index) { return Named("grad of output", index); }
Shape GetGradVarShapeFromInput(Context, pir::Operation*, int index) { return Named("grad of input", index); }

}  // namespace paddle::dialect

namespace pir {

std::map<std::string, Attribute> GetOrderedOriginalAttributes(std::string op_name, const AttributeMap&) {
  cached.attributes_of = op_name;
  return {};
}

// As a member of the key's friend, this may read its private fields.
void InferSymbolicShapeContext::SetOpInferSymbolicShapeCache(const InferSymbolicShapeCacheKey& key,
                                                             InferSymbolicShapeCacheValue shapes) {
  cached.grad_op = key.op_name_;
  cached.inputs = NamesOf(key.input_shape_or_datas_);
  cached.outputs = NamesOf(shapes);
}

}  // namespace pir

namespace {

using namespace paddle::dialect;

template <typename Op>
void CachesSqrtGrad() {
  Run<Op>();
  EXPECT(cached.grad_op == "pd_op.sqrt_grad" && cached.attributes_of == "pd_op.sqrt_grad");
  EXPECT(cached.inputs == Names{"output 0", "grad of output 0"});
  EXPECT(cached.outputs == Names{"grad of input 0"});
}

void ReadsAMutableAttributeAsAnInput() {
  Run<BlendOp>();
  EXPECT(cached.grad_op == "pd_op.blend_grad");
  EXPECT(cached.inputs == Names{"input 1", "output 0", "grad of output 1", "input 2"});
  EXPECT(cached.outputs == Names{"grad of input 0", "grad of input 1"});
}

void ThrowsForAFurtherKernel() {
  std::string message;
  try {
    Run<SqrtSrOp>();
  } catch (const std::exception& error) {
    message = error.what();
  }
  EXPECT(message.find("cached for SqrtSrOp, because 'sqrt_sr' is a further kernel") != std::string::npos);
}

void ListsSharedAttributes() {
  const auto table = GetAllOpOriginalAttributes();
  EXPECT(table.size() == 5 && table.at("pd_op.sqrt_").empty());
  EXPECT(table.at("pd_op.blend_grad") == std::set<std::string>{"clamp", "weight"});
}

}  // namespace

int main() {
  CachesSqrtGrad<SqrtOp>();
  CachesSqrtGrad<Sqrt_Op>();
  ReadsAMutableAttributeAsAnInput();
  ThrowsForAFurtherKernel();
  ListsSharedAttributes();
}
