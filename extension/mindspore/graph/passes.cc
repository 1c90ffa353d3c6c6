#include "extension/mindspore/graph/passes.h"

namespace opgen::internal {

class PassPlugin final : public mindspore::opt::CustomPassPlugin {
  // An address tells one extension from another.
  std::string GetPluginName() const override {
    return "opgen_" + std::to_string(reinterpret_cast<uintptr_t>(&GraphPasses()));
  }

  std::vector<std::string> GetAvailablePassNames() const override {
    std::vector<std::string> names;
    for (const auto &[name, factory] : GraphPasses()) names.push_back(name);
    return names;
  }

  mindspore::opt::PassPtr CreatePass(const std::string &name) const override { return GraphPasses().at(name)(name); }
};

}  // namespace opgen::internal

EXPORT_CUSTOM_PASS_PLUGIN(opgen::internal::PassPlugin)
