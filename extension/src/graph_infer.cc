// Runs the author's infer function for MindSpore's compiler. See the note on dynamic shapes in probing.h.
#include "extension/src/graph.h"
#include "extension/src/graph_writes.h"
#include "extension/src/probing.h"
#include "ir/tensor.h"
#include "ops/infer_info/infer_info_utils.h"
#include "ops/ops_frontend_func_impl.h"

namespace opgen::internal {
namespace {

namespace ms = mindspore;
using ms::ops::InferInfo;

static_assert(kUnknown == ms::abstract::Shape::kShapeDimAny && kUnknownRank == ms::abstract::Shape::kShapeRankAny);

constexpr char kDependsOnData[] = "opgen_depends_on_data";

struct InferInfoReader {
  static bool IsWhole(InferInfo &info) { return info.IsNone() || info.IsSequence(); }

  static Argument Read(InferInfo &info, ms::ops::OP_DTYPE type) {
    Argument argument;
    if (info.IsNone()) {
      argument.is_none = true;
    } else if (IsSequence(type)) {
      argument.is_unknown = info.IsSequence() && info.IsDynamicSequence();
      argument.items = Items(info, ElementOf(type), argument.is_unknown);
    } else if (type == ms::ops::DT_TENSOR) {
      argument.spec = {DTypeFromId(info.GetType()), info.GetShape()};
    } else if (type == ms::ops::DT_STR) {
      argument.text = info.GetScalarValueWithCheck<std::string>();
    } else {
      argument = ScalarOf(info);
    }
    return argument;
  }

  template <typename T>
  static Argument MaybeKnown(const std::optional<T> &value) {
    Argument argument = ScalarArguments(std::vector<T>{value.value_or(T())})[0];
    argument.is_unknown = !value;
    return argument;
  }

  static Argument ScalarOf(InferInfo &info) {
    switch (info.GetType()) {
      case ms::kNumberTypeBool:
        return MaybeKnown(info.GetScalarValue<bool>());
      case ms::kNumberTypeFloat32:
        return MaybeKnown(info.GetScalarValue<float>());
      case ms::kNumberTypeFloat64:
        return MaybeKnown(info.GetScalarValue<double>());
      default:
        return MaybeKnown(info.GetScalarValue<int64_t>());
    }
  }

  template <typename T>
  static Arguments Scalars(InferInfo &info) {
    const auto values = info.GetArrayValue<T>();
    const size_t count = values ? values->size() : info.IsDynamicSequence() ? 1 : info.GetSequenceElements().size();
    Arguments items;
    for (size_t i = 0; i < count; ++i) {
      items.push_back(MaybeKnown(values && !values->IsValueUnknown(i) ? std::optional((*values)[i]) : std::nullopt));
    }
    return items;
  }

  static Arguments Items(InferInfo &info, ms::ops::OP_DTYPE element, bool has_unknown_length) {
    if (element == ms::ops::DT_INT) return Scalars<int64_t>(info);
    if (element == ms::ops::DT_FLOAT) return Scalars<float>(info);
    if (has_unknown_length) return {Read(*info.GetDynamicSequenceElement(), element)};
    Arguments items;
    for (const auto &item : info.GetSequenceElements()) items.push_back(Read(*item, element));
    return items;
  }
};

// The frontend takes an extent that depends on the data as unknown. The backend asks how much room it needs.
thread_local bool is_frontend_asking = false;

std::vector<TensorSpec> InferInGraph(const Op &op, const ms::PrimitivePtr &primitive,
                                     const ms::ops::InferInfoPtrList &infos) {
  InferInfoReader reader;
  const Arguments arguments = GatherArguments(op, *primitive, infos, reader);
  std::optional<Forecast> forecast;
  if (HasUnknowns(arguments)) {
    try {
      forecast = InferDespiteUnknowns(op.table(), arguments);
    } catch (...) {
      op.RethrowNamed();
    }
    forecast->specs = op.WithOverwritten(forecast->specs, arguments);
  } else if (is_frontend_asking) {
    forecast.emplace(op.Infer(arguments));
  } else {
    std::vector<TensorSpec> specs = op.Infer(arguments);
    for (TensorSpec &spec : specs) spec = OutputFor(std::move(spec)).spec;
    return specs;
  }
  if (forecast->depends_on_data) primitive->AddAttr(kDependsOnData, ms::MakeValue(true));
  return forecast->specs;
}

// The compiler would fold later reads of a tensor such as ops.zeros(2), as if it were never written. In its first
// round of inference that can be prevented. A value that a later round still knows may have been folded.
void ForgetValue(const ms::AbstractBasePtr &written, bool is_first_round) {
  if (const auto sequence = written->cast<ms::abstract::AbstractSequencePtr>()) {
    for (const auto &item : sequence->elements()) ForgetValue(item, is_first_round);
  } else if (const auto value = written->GetValue(); value->isa<ms::tensor::Tensor>()) {
    if (is_first_round) {
      written->set_value(written->Broaden()->GetValue());
    } else if (!written->isa<ms::abstract::AbstractRefTensor>()) {
      value->set_user_data(kMayBeFolded, std::make_shared<bool>(true));
    }
  }
}

class FrontendInfer final : public ms::ops::OpFrontendFuncImpl {
 public:
  explicit FrontendInfer(const Op &op) : op_(op) {}

  ms::AbstractBasePtr InferAbstract(const ms::PrimitivePtr &primitive,
                                    const ms::AbstractBasePtrList &inputs) const override {
    const size_t count = op_.table().arguments.size();  // Later rounds have a monad after the arguments.
    for (size_t i = 0; i < count && i < inputs.size(); ++i) {
      if (op_.Writes(i)) ForgetValue(inputs[i], inputs.size() == count);
    }
    const struct Asking {
      Asking() { is_frontend_asking = true; }
      ~Asking() { is_frontend_asking = false; }
    } asking;
    return ms::ops::DoGeneralInfer(primitive, inputs, ms::ops::OpFrontendFuncImplPtr());
  }

 private:
  const Op &op_;
};

}  // namespace

void RegisterFrontendInfer(const Op &op) {
  ms::ops::RegFrontendFuncImplHelper(op.def().name_, std::make_shared<FrontendInfer>(op));
}

bool DependsOnData(const ms::Primitive &primitive) { return primitive.HasAttr(kDependsOnData); }

Arguments GraphOutputs::Infer(const Op &op, const ms::Primitive &primitive, const Arguments &arguments) const {
  Arguments outputs;
  for (TensorSpec &spec : op.Infer(arguments)) outputs.push_back(OutputFor(std::move(spec)));
  try {
    Require(outputs.size() == promised_.size(), "the graph was compiled for another number of outputs");
    for (size_t i = 0; i < outputs.size(); ++i) {
      Require(outputs[i].spec.dtype == promised_[i].dtype, "the graph was compiled for another dtype of output");
      Require(outputs[i].bounds.empty() || DependsOnData(primitive), "the graph was compiled without its AtMost");
      CheckPromise(op.table(), promised_[i].shape, outputs[i].spec.shape);
    }
  } catch (...) {
    op.RethrowNamed();
  }
  return outputs;
}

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
