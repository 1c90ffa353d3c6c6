#include "opgen/internal/op.h"

#include <deque>
#include <map>
#include <utility>

#include "extension/mindspore/definition/op_def.h"

namespace opgen::internal {
namespace {

std::map<std::string, Op *> &Registry() {
  static std::map<std::string, Op *> ops;
  return ops;
}

std::map<std::string, const Op *> &ByClass() {
  static std::map<std::string, const Op *> ops;
  return ops;
}

// Apart from the ops, which may be constructed after their runners register.
auto &Runners() {
  static std::map<std::pair<const OpTable *, mindspore::device::DeviceType>, Runner> runners;
  return runners;
}

}  // namespace

void RegisterRunner(const OpTable &table, mindspore::device::DeviceType device, Runner runner) {
  Runners()[{&table, device}] = runner;
}

OpRegistration::OpRegistration(const OpTable &table) {
  static auto *ops = new std::deque<Op>;  // MindSpore refers to them until the process ends.
  Registry()[table.name] = &ops->emplace_back(table);
}

Op::Op(const OpTable &table) : table_(table), name_(table.name), def_(MakeOpDef(table, *this)) {
  if (is_built_in()) return;
  mindspore::ops::AddOpDef(def_.name_, &def_);
  ByClass()[def_.name_] = this;
}

const std::map<std::string, Op *> &Op::All() { return Registry(); }

Op &Op::Named(const std::string &name) { return *Registry().at(name); }

const Op *Op::WithClass(const std::string &class_name) {
  const auto found = ByClass().find(class_name);
  return found == ByClass().end() ? nullptr : found->second;
}

Runner Op::RunnerFor(mindspore::device::DeviceType device) const {
  const auto found = Runners().find({&table_, device});
  return found == Runners().end() ? nullptr : found->second;
}

}  // namespace opgen::internal
