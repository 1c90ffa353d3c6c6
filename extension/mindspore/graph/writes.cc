// Keeps MindSpore's compiler from losing a write, or the gradient of one, in silence.
//
// Note on writes in graphs. The compiler turns a slice or a reshape into a copy, so a write to one misses its base.
// A pass finds such writes and raises. The compiler also differentiates a write only if the written tensor is the
// op's one output. After any other, the op's Python function adds an OpgenWritten, which is such an op and does
// nothing. Its gradient is an OpgenRefused, which is optimised away unless it is needed. The last pass raises if it
// finds one, and removes the OpgenWritten.
#include "extension/mindspore/graph/writes.h"

#include <set>

#include "extension/mindspore/graph/passes.h"
#include "opgen/internal/op.h"

namespace opgen::internal {
namespace graph_writes {

namespace ms = mindspore;
using ms::AnfNodePtr, ms::CNodePtr;

constexpr char kWritten[] = "OpgenWritten", kRefused[] = "OpgenRefused";

std::string NameOf(const AnfNodePtr &node) {
  const ms::PrimitivePtr primitive = ms::GetCNodePrimitive(node);
  return primitive ? primitive->name() : "";
}

std::string Attribute(const AnfNodePtr &node, const char *name) {
  return ms::GetValue<std::string>(ms::GetCNodePrimitive(node)->GetAttr(name));
}

AnfNodePtr InputOf(const AnfNodePtr &node, size_t index) { return node->cast<CNodePtr>()->input(index + 1); }

template <size_t kCount>
bool IsAmong(const std::string &name, const char *const (&names)[kCount]) {
  return std::find(names, names + kCount, name) != names + kCount;
}

// Whether eager mode would give a view of the node's first input.
bool IsView(const AnfNodePtr &node) {
  const std::string name = NameOf(node);
  if (name == "Gather") return InputOf(node, 1)->abstract()->GetShape()->GetShapeVector().empty();
  const ms::ops::OpDef *def = ms::ops::GetOpDef(name);
  return IsAmong(name, release::kViewOps) || (def != nullptr && (def->is_view_ || def->is_graph_view_));
}

bool PassesOn(const AnfNodePtr &node) { return IsAmong(NameOf(node), release::kPassingOps); }

// Follows what one node writes to back to where it was made.
class WriteCheck {
 public:
  WriteCheck(const Op &op, const CNodePtr &writer, const char *argument, ms::FuncGraphManager *manager)
      : op_(op), writer_(writer), argument_(argument), manager_(*manager) {}

  void Follow(const AnfNodePtr &node) {
    if (!seen_.insert(node).second) return;
    if (NameOf(node) == "MakeTuple" || NameOf(node) == "MakeList") {
      for (size_t i = 1; i < node->cast<CNodePtr>()->size(); ++i) Follow(InputOf(node, i - 1));
    } else if (PassesOn(node)) {
      Follow(InputOf(node, 0));
    } else if (IsView(node)) {
      if (is_differentiated() || !IsUnseenElsewhere(InputOf(node, 0))) {
        Refuse("is a view, which a graph copies. Pass the whole tensor, or write to a copy");
      }
    } else if (node->isa<ms::Parameter>()) {
      FollowToCallers(node);
    } else if (const auto constant = ms::GetValueNode<ms::tensor::TensorPtr>(node)) {
      if (constant->has_user_data(kMayBeFolded)) {
        Refuse("is a constant of the graph. Make it with an op such as ops.zeros, or pass it in");
      }
    }
  }

  // Nodes that the compiler has differentiated carry an id for their gradients to name.
  bool is_differentiated() const { return !writer_->primal_attrs().empty(); }

  [[noreturn]] void Refuse(const std::string &reason) const {
    MS_LOG(EXCEPTION) << "For '" << op_.name() << "', '" << argument_ << "' is written in place, but it " << reason
                      << "." << ms::trace::DumpSourceLines(writer_);
  }

 private:
  // Whether nobody could tell that a write to a view of this has missed it.
  bool IsUnseenElsewhere(const AnfNodePtr &node) const {
    if (!node->isa<ms::CNode>()) return false;
    size_t readers = 0;
    for (const auto &[user, index] : manager_.node_users()[node]) readers += NameOf(user) != "UpdateState";
    const bool is_split = node->abstract()->isa<ms::abstract::AbstractSequence>();  // Its pieces do not overlap.
    if (readers > 1 && !is_split) return false;
    return !(PassesOn(node) || IsView(node)) || IsUnseenElsewhere(InputOf(node, 0));
  }

  // Branches and loops are graphs of their own, which are called or partly applied.
  void FollowToCallers(const AnfNodePtr &parameter) {
    const ms::FuncGraphPtr graph = parameter->func_graph();
    if (graph == nullptr) return;
    const auto &parameters = graph->parameters();
    const size_t position = std::find(parameters.begin(), parameters.end(), parameter) - parameters.begin();
    for (const auto &[use, count] : graph->func_graph_cnodes_index()) {
      const auto caller = use->first->cast<CNodePtr>();
      const size_t index = use->second + 1 + position;
      if ((use->second == 0 || NameOf(caller) == "Partial") && index < caller->size()) Follow(caller->input(index));
    }
  }

  const Op &op_;
  const CNodePtr &writer_;
  const char *argument_;
  ms::FuncGraphManager &manager_;
  std::set<AnfNodePtr> seen_;
};

bool HoldsFloats(const ms::AbstractBasePtr &value) {
  if (const auto sequence = value->cast<ms::abstract::AbstractSequencePtr>()) {
    return std::any_of(sequence->elements().begin(), sequence->elements().end(), HoldsFloats);
  }
  const auto tensor = value->cast<ms::abstract::AbstractTensorPtr>();
  return tensor && (tensor->element()->GetType()->isa<ms::Float>() || tensor->element()->GetType()->isa<ms::BFloat>());
}

class Pass final : public ms::opt::Pass {
 public:
  using ms::opt::Pass::Pass;

  bool Run(const ms::FuncGraphPtr &graph) override {
    const ms::FuncGraphManagerPtr manager = graph->manager() ? graph->manager() : ms::Manage(graph);
    const ms::AnfNodePtrList nodes = ms::TopoSort(graph->get_return(), ms::SuccDeeperSimple);
    ms::AnfNodePtrList marks;
    std::set<const Op *> marked;
    for (const AnfNodePtr &node : nodes) {
      if (NameOf(node) == kRefused) MS_LOG(EXCEPTION) << Attribute(node, "refusal");
      // Another extension's marks are for its own pass.
      if (const Op *op = NameOf(node) == kWritten ? Op::WithClass(Attribute(node, "writer")) : nullptr) {
        marks.push_back(node);
        marked.insert(op);
      }
    }
    for (const AnfNodePtr &node : nodes) {
      if (const Op *op = Op::WithClass(NameOf(node))) Check(*op, node->cast<CNodePtr>(), marked.count(op), manager);
    }
    // ms.grad(ms.jit(f)) differentiates between the two passes.
    if (name() == WritePassNames().frontend) return true;
    for (const AnfNodePtr &mark : marks) manager->Replace(mark, InputOf(mark, 0));
    return !marks.empty();
  }

 private:
  static void Check(const Op &op, const CNodePtr &node, bool is_marked, const ms::FuncGraphManagerPtr &manager) {
    const OpTable &table = op.table();
    // Once the backend has unfolded a sequence, inputs and arguments no longer pair up. The frontend has checked.
    if (ms::GetCNodePrimitive(node)->HasAttr(release::kUnfoldedSizes)) return;
    for (size_t i = 0; i < table.arguments.size(); ++i) {
      if (!table.arguments[i].is_written) continue;
      WriteCheck check(op, node, table.arguments[i].name, manager.get());
      check.Follow(InputOf(node, i));
      const bool is_followed = table.outputs.size() == 1 && table.outputs[0].overwrites == static_cast<int>(i);
      if (check.is_differentiated() && !is_followed && !is_marked && HoldsFloats(InputOf(node, i)->abstract())) {
        check.Refuse("is not the op's only output, so to take gradients call the op's function, not its primitive");
      }
    }
  }
};

const bool kPassesAreAdded = [] {
  const PassFactory make = [](const std::string &name) -> ms::opt::PassPtr { return std::make_shared<Pass>(name); };
  GraphPasses()[WritePassNames().frontend] = GraphPasses()[WritePassNames().backend] = make;
  return true;
}();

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

const PassNames &WritePassNames() {
  // An address makes them this extension's own.
  static const std::string stem = "opgen_writes_" + std::to_string(reinterpret_cast<uintptr_t>(&WritePassNames));
  static const PassNames names = {stem + "_frontend", stem + "_backend"};
  return names;
}

void RegisterWriteMark() {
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
  if (ops::GetOpDef(def.name_) == nullptr) ops::AddOpDef(def.name_, &def);
}

}  // namespace opgen::internal
