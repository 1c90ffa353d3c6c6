#include "opgen/internal/op.h"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "extension/src/op_def.h"

namespace opgen::internal {
namespace {

std::map<std::string, Op *> &Registry() {
  static std::map<std::string, Op *> ops;
  return ops;
}

// Apart from the ops, which may be constructed after their runners register.
auto &Runners() {
  static std::map<std::pair<const OpTable *, mindspore::device::DeviceType>, Runner> runners;
  return runners;
}

// Call it in a catch block.
[[noreturn]] void RethrowNaming(const std::string &op) {
  try {
    throw;
  } catch (const TypeError &error) {
    MS_EXCEPTION(mindspore::TypeError) << "For '" << op << "', " << error.what() << ".";
  } catch (const std::invalid_argument &error) {
    MS_EXCEPTION(mindspore::ValueError) << "For '" << op << "', " << error.what() << ".";
  } catch (const std::exception &error) {
    MS_LOG(EXCEPTION) << "For '" << op << "', " << error.what() << ".";
  }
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
  if (!is_built_in()) mindspore::ops::AddOpDef(def_.name_, &def_);
}

const std::map<std::string, Op *> &Op::All() { return Registry(); }

Op &Op::Named(const std::string &name) { return *Registry().at(name); }

bool Op::ReturnsSequence() const { return table_.outputs[0].type.is_sequence(); }

int64_t Op::OverwrittenBy(size_t output) const {
  return ReturnsSequence() ? -1 : def_.returns_[output].inplace_input_index_;
}

Runner Op::RunnerFor(mindspore::device::DeviceType device) const {
  const auto found = Runners().find({&table_, device});
  return found == Runners().end() ? nullptr : found->second;
}

std::vector<TensorSpec> Op::Infer(const Arguments &arguments) const {
  try {
    std::vector<TensorSpec> specs = table_.infer(arguments);
    for (const TensorSpec &spec : specs) {
      if (std::any_of(spec.shape.begin(), spec.shape.end(), [](int64_t extent) { return extent < 0; })) {
        throw std::invalid_argument("the infer function gave a shape with a negative extent");
      }
    }
    for (size_t i = 0; i < def_.returns_.size(); ++i) {
      if (OverwrittenBy(i) >= 0) specs.insert(specs.begin() + i, arguments[OverwrittenBy(i)].spec);
    }
    return specs;
  } catch (...) {
    RethrowNaming(name_);
  }
}

void Op::Launch(const Arguments &arguments, const Arguments &outputs) const {
  try {
    table_.kernel(arguments, outputs);
  } catch (...) {
    RethrowNaming(name_);
  }
}

}  // namespace opgen::internal
