// Unfolds the tensor sequences of an op's nodes in Ascend graphs.
//
// MindSpore does so for a fixed list of its own ops. For any other it packs the tensors into one, which needs them
// to have one shape.
#include <dlfcn.h>

#include <algorithm>
#include <map>

#include "extension/mindspore/graph/passes.h"
#include "opgen/internal/op.h"
#include "opgen/release/ascend.h"

namespace opgen::internal {
namespace {

namespace ms = mindspore;

constexpr char kPassName[] = "opgen_unfold_tensor_sequences";

std::map<std::string, const OpTable *> unfolded_ops;  // By class name.

bool IsTensorSequence(const ArgumentRow &row) { return row.type.is_sequence() && row.type.element == Element::kTensor; }

class UnfoldTensorSequences final : public ms::opt::NodePass {
 public:
  UnfoldTensorSequences() : NodePass(kPassName) {}

  using NodePass::Run;
  ms::AnfNodePtr Run(const ms::FuncGraphPtr &graph, const ms::AnfNodePtr &node) override {
    const ms::PrimitivePtr primitive = ms::GetCNodePrimitive(node);
    const auto found = primitive ? unfolded_ops.find(primitive->name()) : unfolded_ops.end();
    if (found == unfolded_ops.end() || primitive->HasAttr(release::kUnfoldedSizes)) return nullptr;

    const auto call = node->cast<ms::CNodePtr>();
    const Rows<ArgumentRow> rows = found->second->arguments;
    const ms::PrimitivePtr unfolding = primitive->Clone();
    std::vector<ms::AnfNodePtr> inputs = {ms::NewValueNode(unfolding)};
    std::vector<int64_t> sizes;
    for (size_t i = 1; i < call->size(); ++i) {
      const bool unfolds =
          i <= rows.size() && IsTensorSequence(rows[i - 1]) && ms::common::AnfAlgo::IsTupleOutput(call->input(i));
      const int64_t size = unfolds ? ms::opt::SplitTupleInputs(graph, call->input(i), &inputs) : 0;
      if (size <= 0) inputs.push_back(call->input(i));
      sizes.push_back(size <= 0 ? -1 : size);
    }
    unfolding->set_attr(release::kUnfoldedSizes, ms::MakeValue(sizes));
    const ms::CNodePtr result = ms::opt::NewCNode(inputs, graph, {node});
    result->set_abstract(call->abstract());
    result->set_scope(call->scope());
    result->set_attrs(call->attrs());
    result->set_primal_attrs(call->primal_attrs());
    return result;
  }
};

std::string ThisLibrary() {
  Dl_info library{};
  dladdr(&unfolded_ops, &library);
  return library.dli_fname;
}

const PassFactory kAddedPass = GraphPasses()[kPassName] = [](const std::string &) -> ms::opt::PassPtr {
  return std::make_shared<UnfoldTensorSequences>();
};

// Call it with the GIL.
void UnfoldSequencesOf(const OpTable &table) {
  if (std::none_of(table.arguments.begin(), table.arguments.end(), IsTensorSequence)) return;
  const auto register_pass = pybind11::module_::import(release::kPassModule).attr("register_custom_pass");
  if (unfolded_ops.empty() && !register_pass(kPassName, ThisLibrary(), "ascend").cast<bool>()) {
    MS_LOG(EXCEPTION) << "MindSpore did not take the graph pass that '" << table.name << "' needs.";
  }
  unfolded_ops[table.class_name] = &table;
}

}  // namespace
}  // namespace opgen::internal
