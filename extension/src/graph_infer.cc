// Runs the author's infer function for MindSpore's compiler.
//
// Note on dynamic shapes: an infer function only ever sees concrete shapes and values. While some are unknown
// it gets stand-ins, only its dtypes are believed, and MindSpore asks again once it has the real ones.
#include <set>

#include "extension/src/graph.h"

namespace opgen::internal {
namespace {

namespace ms = mindspore;
using ms::ops::InferInfo;

class Reader {
 public:
  explicit Reader(int64_t stand_in) : stand_in_(stand_in) {}

  bool guessed() const { return guessed_; }
  const std::set<int64_t> &known_extents() const { return known_extents_; }

  static bool IsWhole(InferInfo &info) { return info.IsNone() || info.IsSequence(); }

  Argument Read(InferInfo &info, ms::ops::OP_DTYPE type) {
    Argument argument;
    if (info.IsNone()) {
      argument.is_none = true;
    } else if (IsSequence(type)) {
      argument.items = Items(info, ElementOf(type));
    } else if (type == ms::ops::DT_TENSOR) {
      argument.spec = {DTypeFromId(info.GetType()), ShapeOf(info)};
    } else if (type == ms::ops::DT_STR) {
      argument.text = info.GetScalarValueWithCheck<std::string>();
    } else {
      argument.scalar = ScalarOf(info);
    }
    return argument;
  }

 private:
  template <typename T>
  T OrGuess(const std::optional<T> &value, T guess) {
    guessed_ |= !value;
    return value.value_or(guess);
  }

  Shape ShapeOf(InferInfo &info) {
    Shape shape = info.GetShape();
    for (int64_t &extent : shape) {
      if (extent >= 0) known_extents_.insert(extent);
      extent = OrGuess(extent < 0 ? std::nullopt : std::optional(extent), stand_in_);
    }
    return shape;
  }

  Scalar ScalarOf(InferInfo &info) {
    switch (info.GetType()) {
      case ms::kNumberTypeBool:
        return {OrGuess(info.GetScalarValue<bool>(), false)};
      case ms::kNumberTypeFloat32:
        return {double{OrGuess(info.GetScalarValue<float>(), 1.0f)}};
      case ms::kNumberTypeFloat64:
        return {OrGuess(info.GetScalarValue<double>(), 1.0)};
      default:
        return {OrGuess(info.GetScalarValue<int64_t>(), stand_in_)};
    }
  }

  template <typename T>
  Arguments Scalars(InferInfo &info) {
    const auto values = info.GetArrayValue<T>();
    if (values && !values->HasUnknownValue()) return ScalarArguments(values->ToVector());
    guessed_ = true;
    return ScalarArguments(std::vector<T>(values ? values->size() : 1, static_cast<T>(stand_in_)));
  }

  Arguments Items(InferInfo &info, ms::ops::OP_DTYPE element) {
    if (element == ms::ops::DT_INT) return Scalars<int64_t>(info);
    if (element == ms::ops::DT_FLOAT) return Scalars<float>(info);
    Arguments items;
    for (const auto &item : info.GetSequenceElements()) items.push_back(Read(*item, element));
    return items;
  }

  int64_t stand_in_;
  bool guessed_ = false;
  std::set<int64_t> known_extents_;
};

std::vector<TensorSpec> InferInGraph(const Op &op, const ms::PrimitivePtr &primitive,
                                     const ms::ops::InferInfoPtrList &infos) {
  Reader first(1);
  const Arguments arguments = GatherArguments(op, *primitive, infos, first);
  if (!first.guessed()) return op.Infer(arguments);

  // An unknown extent often has to equal a known one, so those are worth trying too.
  std::vector<int64_t> stand_ins = {1, 0};
  stand_ins.insert(stand_ins.end(), first.known_extents().begin(), first.known_extents().end());
  for (size_t i = 0;; ++i) {
    try {
      Reader reader(stand_ins[i]);
      std::vector<TensorSpec> specs = op.Infer(GatherArguments(op, *primitive, infos, reader));
      for (TensorSpec &spec : specs) spec.shape = {ms::abstract::Shape::kShapeRankAny};
      return specs;
    } catch (const std::exception &) {
      if (i + 1 == stand_ins.size()) throw;
    }
  }
}

}  // namespace

size_t UnfoldedSize(const Op &op, const ms::Primitive &primitive, size_t argument, size_t left) {
  const ms::ValuePtr attribute = primitive.GetAttr("dyn_input_sizes");
  auto sizes = attribute ? ms::GetValue<std::vector<int64_t>>(attribute) : std::vector<int64_t>();
  sizes.resize(op.def().args_.size(), -1);
  if (sizes[argument] >= 0) return sizes[argument];
  for (size_t later = argument + 1; later < sizes.size(); ++later) left -= sizes[later] < 0 ? 1 : sizes[later];
  return left;
}

ShapeArray Op::InferShape(const ms::PrimitivePtr &primitive, const ms::ops::InferInfoPtrList &infos) const {
  ShapeArray shapes;
  for (const TensorSpec &spec : InferInGraph(*this, primitive, infos)) shapes.push_back(spec.shape);
  return shapes;
}

ms::ops::TypeIdList Op::InferType(const ms::PrimitivePtr &primitive, const ms::ops::InferInfoPtrList &infos) const {
  ms::ops::TypeIdList types;
  for (const TensorSpec &spec : InferInGraph(*this, primitive, infos)) types.push_back(IdOf(spec.dtype));
  return types;
}

}  // namespace opgen::internal
