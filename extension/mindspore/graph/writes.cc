// Shows each graph in which an op writes to _support/graph_writes.py, whose note explains why.
//
// The pass is one of the backend, which every release has. It gets a piece of the graph, and finds the whole from there.
#include "extension/mindspore/graph/writes.h"

#include <unordered_map>

#include "extension/mindspore/graph/passes.h"

namespace opgen::internal {
namespace graph_writes {

namespace ms = mindspore;
namespace py = pybind11;
using ms::AnfNodePtr, ms::CNodePtr;

constexpr char kWritten[] = "OpgenWritten", kRefused[] = "OpgenRefused";

py::handle meet, judge;

std::string NameOf(const AnfNodePtr &node) {
  const ms::PrimitivePtr primitive = ms::GetCNodePrimitive(node);
  return primitive ? primitive->name() : "";
}

std::string Attribute(const AnfNodePtr &node, const char *name) {
  return ms::GetValue<std::string>(ms::GetCNodePrimitive(node)->GetAttr(name));
}

AnfNodePtr InputOf(const AnfNodePtr &node, size_t index) { return node->cast<CNodePtr>()->input(index + 1); }

// Whether eager mode would give a view of the node's first input.
bool IsView(const AnfNodePtr &node) {
  const std::string name = NameOf(node);
  if (name == "Gather") return InputOf(node, 1)->abstract()->GetShape()->GetShapeVector().empty();
  const ms::ops::OpDef *def = ms::ops::GetOpDef(name);
  return std::count(std::begin(release::kViewOps), std::end(release::kViewOps), name) != 0 ||
         (def != nullptr && (def->is_view_ || def->is_graph_view_));
}

bool HoldsFloats(const ms::AbstractBasePtr &value) {
  if (const auto sequence = value->cast<ms::abstract::AbstractSequencePtr>()) {
    return std::any_of(sequence->elements().begin(), sequence->elements().end(), HoldsFloats);
  }
  const auto tensor = value->cast<ms::abstract::AbstractTensorPtr>();
  return tensor && (tensor->element()->GetType()->isa<ms::Float>() || tensor->element()->GetType()->isa<ms::BFloat>());
}

// A graph and all that it calls, as the rows of `Node` in _support/dataflow.py. The first is the graph itself.
class Description {
 public:
  explicit Description(const ms::FuncGraphPtr &graph) {
    IndexOf(ms::NewValueNode(graph));
    for (size_t i = 0; i < nodes.size(); ++i) rows.append(Row(nodes[i]));
  }

  ms::AnfNodePtrList nodes;
  py::list rows;
  py::dict weights;  // By their node's index.

 private:
  size_t IndexOf(const AnfNodePtr &node) {
    const auto graph = ms::GetValueNode<ms::FuncGraphPtr>(node);  // Several nodes may name it.
    const auto [found, is_new] = indexes_.emplace(graph ? graph.get() : static_cast<void *>(node.get()), nodes.size());
    if (!is_new) return found->second;
    if (const auto parameter = node->cast<ms::ParameterPtr>(); parameter && parameter->has_default()) {
      auto *weight = new Weight(parameter->default_param()->cast<ms::tensor::TensorPtr>());
      weights[py::int_(nodes.size())] = py::capsule(weight, [](void *it) { delete static_cast<Weight *>(it); });
    }
    nodes.push_back(node);
    return found->second;
  }

  py::tuple Row(const AnfNodePtr node) {  // A copy, as `nodes` grows.
    std::string name = "constant";
    py::list inputs, aliases;
    py::object number = py::none();
    if (const auto call = node->cast<CNodePtr>()) {
      const bool is_op = ms::GetCNodePrimitive(node) != nullptr;
      name = is_op ? NameOf(node) : "call";
      for (size_t i = is_op; i < call->size(); ++i) inputs.append(IndexOf(call->input(i)));
      if (const ms::ops::OpDef *def = ms::ops::GetOpDef(name)) {
        for (const auto &output : def->returns_) aliases.append(output.inplace_input_index_);
      }
    } else if (const auto graph = ms::GetValueNode<ms::FuncGraphPtr>(node)) {
      name = "graph";
      inputs.append(IndexOf(graph->get_return()));
      for (const AnfNodePtr &parameter : graph->parameters()) inputs.append(IndexOf(parameter));
    } else if (node->isa<ms::Parameter>()) {
      name = "parameter";
    } else if (const auto integer = ms::GetValueNode<ms::Int64ImmPtr>(node)) {
      number = py::int_(integer->value());
    } else if (ms::IsValueNode<ms::ValueSequence>(node)) {
      name = "MakeTuple";
      for (const auto &item : ms::GetValueNode<ms::ValueSequencePtr>(node)->value()) {
        inputs.append(IndexOf(ms::NewValueNode(item)));
      }
    }
    return py::make_tuple(name, inputs, aliases, number, Traits(node));
  }

  static std::string Traits(const AnfNodePtr &node) {
    std::string traits;
    const auto add = [&traits](bool has, const char *trait) { (traits += has ? trait : "") += ' '; };
    if (const ms::AbstractBasePtr &value = node->abstract()) {
      add(value->isa<ms::abstract::AbstractMonad>(), "state");
      add(value->isa<ms::abstract::AbstractSequence>(), "sequence");
      add(value->isa<ms::abstract::AbstractNone>(), "none");
      add(HoldsFloats(value), "floats");
    }
    if (const auto call = node->cast<CNodePtr>()) {
      add(IsView(node), "view");
      add(call->HasPrimalAttr(release::kForwardId), "forward");
      add(call->HasPrimalAttr(release::kBackwardId), "backward");
      if (NameOf(node) == kWritten) traits += Attribute(node, "writer");
    } else if (const auto parameter = node->cast<ms::ParameterPtr>()) {
      add(parameter->has_default(), "weight");
    }
    return traits;
  }

  std::unordered_map<void *, size_t> indexes_;
};

void Judge(const ms::FuncGraphPtr &graph) {
  const py::gil_scoped_acquire gil;
  const Description description(graph);
  const py::object refusal = judge(description.rows, description.weights);
  if (refusal.is_none()) return;
  const AnfNodePtr &node = description.nodes.at(refusal.attr("node").cast<size_t>());
  MS_LOG(EXCEPTION) << std::string(py::str(refusal)) << ms::trace::DumpSourceLines(node);
}

// The frontend's graphs that a piece was cut from. A piece that waits for a Python object is made again as it runs,
// from the first one.
ms::FuncGraphSet WholeOf(const ms::FuncGraphPtr &piece) {
  const auto kernels = piece->cast<ms::KernelGraphPtr>();
  if (kernels == nullptr) return piece->manager() ? piece->manager()->roots() : ms::FuncGraphSet();
  for (const auto &[node, front] : kernels->backend_front_anf_map()) {
    const ms::FuncGraphPtr graph = front->isa<ms::CNode>() ? front->func_graph() : nullptr;
    if (graph == nullptr || graph == piece) continue;
    if (ms::FuncGraphSet whole = WholeOf(graph); !whole.empty()) return whole;
  }
  return {};
}

class Pass final : public ms::opt::Pass {
 public:
  using ms::opt::Pass::Pass;

  bool Run(const ms::FuncGraphPtr &piece) override {
    ms::AnfNodePtrList marks;
    const Op *writer = nullptr;
    const ms::AnfNodePtrList nodes = ms::TopoSort(piece->get_return());
    for (const AnfNodePtr &node : nodes) {
      if (NameOf(node) == kRefused) MS_LOG(EXCEPTION) << Attribute(node, "refusal");
      // Another extension's marks are for its own pass.
      if (NameOf(node) == kWritten && Op::WithClass(Attribute(node, "writer"))) marks.push_back(node);
      const Op *op = Op::WithClass(NameOf(node));
      if (op != nullptr && op->table().is_enabled && op->table().writes()) writer = op;
    }
    const ms::FuncGraphSet wholes = writer ? WholeOf(piece) : ms::FuncGraphSet();
    if (writer && wholes.empty()) {
      MS_LOG(EXCEPTION) << "For '" << writer->name() << "', MindSpore does not show the graph in which it writes in "
                        << "place. Keep code that the graph leaves to Python out of that function.";
    }
    for (const ms::FuncGraphPtr &whole : wholes) {
      if (!whole->has_flag(name())) Judge(whole);
      whole->set_flag(name(), true);
    }
    const ms::FuncGraphManagerPtr manager = piece->manager() ? piece->manager() : ms::Manage(piece);
    for (const AnfNodePtr &mark : marks) manager->Replace(mark, InputOf(mark, 0));
    return !marks.empty();
  }
};

// An address makes it this extension's own.
const std::string kPassName = "opgen_writes_" + std::to_string(reinterpret_cast<uintptr_t>(&judge));
const PassFactory kAddedPass = GraphPasses()[kPassName] = [](const std::string &name) -> ms::opt::PassPtr {
  return std::make_shared<Pass>(name);
};

bool HasKnownValues(const ms::AbstractBasePtr &value) {
  const auto sequence = value->cast<ms::abstract::AbstractSequencePtr>();
  if (sequence == nullptr) return value->GetValue()->isa<ms::tensor::Tensor>();
  return std::any_of(sequence->elements().begin(), sequence->elements().end(), HasKnownValues);
}

// The compiler shares one abstract value between a node and its users, so they all forget. The op itself is folded.
class ForgetValue final : public ms::ops::OpFrontendFuncImpl {
  ms::ValuePtr InferValue(const ms::PrimitivePtr &, const ms::AbstractBasePtrList &inputs) const override {
    inputs[0]->set_value(ms::kValueAny);
    return ms::MakeValue(true);
  }
};

class WrittenInfer final : public ms::ops::OpFuncImpl {
  using OpFuncImpl::InferShape, OpFuncImpl::InferType;
  ShapeArray InferShape(const ms::PrimitivePtr &, const ms::ops::InferInfoPtrList &infos) const override {
    return {infos[0]->GetShape()};
  }
  ms::ops::TypeIdList InferType(const ms::PrimitivePtr &, const ms::ops::InferInfoPtrList &infos) const override {
    return {infos[0]->GetType()};
  }
  bool GeneralInferRegistered() const override { return true; }
};

}  // namespace graph_writes

void MeetWrite(const Op &op, size_t position, const mindspore::AbstractBasePtr &written) {
  const pybind11::gil_scoped_acquire gil;
  const auto [starts_again, refusal] =
      graph_writes::meet(op.def().name_, position, graph_writes::HasKnownValues(written),
                         release::NodeBeingInferred() != nullptr)
          .cast<std::pair<bool, std::string>>();
  // For an exception of its own, MindSpore would write a report.
  if (starts_again) throw std::runtime_error("the graph must be compiled again");
  if (!refusal.empty()) MS_LOG(EXCEPTION) << refusal;
}

const std::string &WatchWrites(pybind11::handle meet, pybind11::handle judge) {
  using namespace mindspore;
  static graph_writes::WrittenInfer infer;
  static ops::OpDef def = {
      graph_writes::kWritten,
      {{"written", ops::DT_TENSOR, false, "", {}, false},
       {"source", ops::DT_TENSOR, false, "", {}, false},
       {"refusal", ops::DT_STR, false, "", {}, false}},
      {{"out", ops::DT_TENSOR, /*inplace=*/0}},
      {Signature("written", SignatureEnumRW::kRWWrite, SignatureEnumKind::kKindPositionalKeyword),
       Signature("source", SignatureEnumRW::kRWDefault, SignatureEnumKind::kKindPositionalKeyword),
       Signature("refusal", SignatureEnumRW::kRWDefault, SignatureEnumKind::kKindPositionalKeyword)},
      {{"written", 0}, {"source", 1}, {"refusal", 2}},
      infer,
      /*enable_dispatch=*/false,
      /*is_view=*/false,
      /*is_graph_view=*/false,
  };
  static ops::OpDef forget = {
      "OpgenForgetValue",
      {{"made", ops::DT_TENSOR, false, "", {}, false}},
      {{"out", ops::DT_BOOL, /*inplace=*/-1}},
      {},
      {{"made", 0}},
      infer,
      /*enable_dispatch=*/false,
      /*is_view=*/false,
      /*is_graph_view=*/false,
  };
  if (ops::GetOpDef(def.name_) == nullptr) ops::AddOpDef(def.name_, &def);
  if (ops::GetOpDef(forget.name_) == nullptr) {
    ops::AddOpDef(forget.name_, &forget);
    ops::RegFrontendFuncImplHelper(forget.name_, std::make_shared<graph_writes::ForgetValue>());
  }
  graph_writes::meet = meet.inc_ref();
  graph_writes::judge = judge.inc_ref();
  return graph_writes::kPassName;
}

}  // namespace opgen::internal
