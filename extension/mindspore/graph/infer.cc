// Runs the author's infer function for MindSpore's compiler. See the note on dynamic shapes in kernel/forecast.h.
#include "extension/mindspore/graph/node.h"
#include "extension/mindspore/graph/writes.h"

namespace opgen::internal {
namespace {

namespace ms = mindspore;
using ms::ops::InferInfo;

static_assert(kUnknown == ms::abstract::Shape::kShapeDimAny && kUnknownRank == ms::abstract::Shape::kShapeRankAny);

constexpr char kDependsOnData[] = "opgen_depends_on_data";

class InferInfoReader {
 public:
  static bool IsWhole(InferInfo &info) { return info.IsNone() || info.IsSequence(); }

  static Argument Read(InferInfo &info, Type type) {
    if (info.IsNone()) return {};
    if (type.is_sequence()) {
      const bool has_unknown_length = info.IsSequence() && info.IsDynamicSequence();
      Argument sequence = Argument::Sequence(Items(info, type.element, has_unknown_length));
      sequence.is_unknown = has_unknown_length;
      return sequence;
    }
    if (type.element == Element::kTensor) return Argument::Tensor(DTypeFromId(info.GetType()), info.GetShape());
    if (type.element == Element::kStr) return Argument::Text(info.GetScalarValueWithCheck<std::string>());
    if (const auto number = NumberIn(Access::ValueOf(info))) return Argument::Number(*number);
    switch (info.GetType()) {
      case ms::kNumberTypeBool:
        return MaybeKnown(ScalarOf<bool>(info));
      case ms::kNumberTypeFloat32:
        return MaybeKnown(ScalarOf<float>(info));
      case ms::kNumberTypeFloat64:
        return MaybeKnown(ScalarOf<double>(info));
      default:
        return MaybeKnown(ScalarOf<int64_t>(info));
    }
  }

 private:
  // InferInfo's public functions round a Python float.
  struct Access : InferInfo {
    static ms::ValuePtr ValueOf(InferInfo &info) { return (info.*&Access::GetValuePtr)(); }
  };

  // Not GetScalarValue: the compiler of the wheels before 2.10 returns a std::optional of a number in another way.
  template <typename T>
  static std::optional<T> ScalarOf(InferInfo &info) {
    T value{};
    return ms::GetScalarValuePtr(Access::ValueOf(info), &value) ? std::optional(value) : std::nullopt;
  }

  template <typename T>
  static Argument MaybeKnown(const std::optional<T> &value) {
    Argument argument = NumberArgument(value.value_or(T()));
    argument.is_unknown = !value;
    return argument;
  }

  template <typename T>
  static Arguments Numbers(InferInfo &info) {
    const auto values = info.GetArrayValue<T>();
    const size_t count = values ? values->size() : info.IsDynamicSequence() ? 1 : info.GetSequenceElements().size();
    Arguments items;
    for (size_t i = 0; i < count; ++i) {
      items.push_back(MaybeKnown(values && !values->IsValueUnknown(i) ? std::optional((*values)[i]) : std::nullopt));
    }
    return items;
  }

  static Arguments Items(InferInfo &info, Element element, bool has_unknown_length) {
    if (element == Element::kInt) return Numbers<int64_t>(info);
    if (element == Element::kFloat) return Numbers<float>(info);
    if (has_unknown_length) return {Read(*info.GetDynamicSequenceElement(), {element})};
    Arguments items;
    for (const auto &item : info.GetSequenceElements()) items.push_back(Read(*item, {element}));
    return items;
  }
};

// The frontend takes an extent that depends on the data as unknown. The backend asks how much room it needs.
thread_local bool is_frontend_asking = false;

Arguments InferInGraph(const OpTable &table, const ms::PrimitivePtr &primitive,
                       const ms::ops::InferInfoPtrList &infos) {
  return Raising(table, [&] {
    const Arguments arguments = GatherArguments<InferInfoReader>(table, *primitive, infos);
    if (!is_frontend_asking && !HasUnknowns(arguments)) return Infer(table, arguments);
    Forecast forecast = Foresee(table, arguments);
    if (forecast.depends_on_data) primitive->AddAttr(kDependsOnData, ms::MakeValue(true));
    return std::move(forecast.outputs);
  });
}

// The first round makes a reference of each argument of the function that is written. So if a later round finds a
// plain one in the op's input, the compiler has put it there, as it puts x for x + 0.
void RefuseMergedArgument(const Op &op, size_t position, const ms::AbstractBasePtr &written) {
  if (!written->isa<ms::abstract::AbstractTensor>() || written->isa<ms::abstract::AbstractRefTensor>()) return;
  const ms::CNodePtr node = release::NodeBeingInferred();
  const ms::PrimitivePtr primitive = node ? ms::GetCNodePrimitive(node) : nullptr;
  if (primitive == nullptr || primitive->name() != op.def().name_) return;
  const auto input = node->input(position + 1)->cast<ms::ParameterPtr>();
  const ms::FuncGraphPtr graph = input ? input->func_graph() : nullptr;
  if (graph == nullptr || graph->manager() == nullptr || !graph->manager()->roots().contains(graph)) return;
  MS_LOG(EXCEPTION) << "For '" << op.name() << "', '" << op.table().arguments[position].name
                    << "' is written in place, but it has been merged with an equal tensor, as x + 0 is with x. "
                    << "Make it with `copy()`." << ms::trace::DumpSourceLines(node);
}

class FrontendInfer final : public ms::ops::OpFrontendFuncImpl {
 public:
  explicit FrontendInfer(const Op &op) : op_(op) {}

  ms::AbstractBasePtr InferAbstract(const ms::PrimitivePtr &primitive,
                                    const ms::AbstractBasePtrList &inputs) const override {
    const size_t count = op_.table().arguments.size();  // Later rounds have a monad after the arguments.
    for (size_t i = 0; i < count && i < inputs.size(); ++i) {
      if (!op_.table().arguments[i].is_written) continue;
      if (inputs.size() == count) {
        MeetWrite(op_, i, inputs[i]);
      } else {
        RefuseMergedArgument(op_, i, inputs[i]);
      }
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

size_t UnfoldedSize(const OpTable &table, const ms::Primitive &primitive, size_t argument, size_t left) {
  const ms::ValuePtr attribute = primitive.GetAttr(release::kUnfoldedSizes);
  auto sizes = attribute ? ms::GetValue<std::vector<int64_t>>(attribute) : std::vector<int64_t>();
  sizes.resize(table.arguments.size(), -1);
  if (sizes[argument] >= 0) return sizes[argument];
  for (size_t later = argument + 1; later < sizes.size(); ++later) left -= sizes[later] < 0 ? 1 : sizes[later];
  return left;
}

ShapeArray Op::InferShape(const ms::PrimitivePtr &primitive, const ms::ops::InferInfoPtrList &infos) const {
  ShapeArray shapes;
  for (const Argument &output : InferInGraph(table_, primitive, infos)) shapes.push_back(output.shape);
  return shapes;
}

ms::ops::TypeIdList Op::InferType(const ms::PrimitivePtr &primitive, const ms::ops::InferInfoPtrList &infos) const {
  ms::ops::TypeIdList types;
  for (const Argument &output : InferInGraph(table_, primitive, infos)) types.push_back(IdOf(output.dtype));
  return types;
}

}  // namespace opgen::internal
