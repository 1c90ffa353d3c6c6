#include "opgen/internal/op.h"

#include <atomic>
#include <deque>
#include <map>
#include <utility>

#include "extension/src/division_trap.h"
#include "extension/src/guarded_launch.h"
#include "extension/src/op_def.h"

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

std::atomic<bool> kernels_are_guarded = false, kernels_must_repeat = false;

}  // namespace

void RegisterRunner(const OpTable &table, mindspore::device::DeviceType device, Runner runner) {
  Runners()[{&table, device}] = runner;
}

void GuardKernels(bool is_guarded, bool must_repeat) {
  kernels_are_guarded = is_guarded;
  kernels_must_repeat = must_repeat;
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
    std::vector<TensorSpec> specs;
    const auto infer = [&] { specs = table_.infer(arguments); };
    kernels_are_guarded ? DivisionTrap().Run(infer) : infer();
    for (const TensorSpec &spec : specs) {
      for (int64_t extent : spec.shape) {
        Require(RoomFor(extent) >= 0, "the infer function gave a shape with a negative extent");
      }
    }
    return WithOverwritten(std::move(specs), arguments);
  } catch (...) {
    RethrowNamed();
  }
}

void Op::Launch(const Arguments &arguments, const Arguments &outputs) const {
  try {
    if (kernels_are_guarded) return LaunchGuarded(table_, arguments, outputs, kernels_must_repeat);
    table_.kernel(arguments, outputs);
  } catch (...) {
    RethrowNamed();
  }
}

std::vector<TensorSpec> Op::WithOverwritten(std::vector<TensorSpec> specs, const Arguments &arguments) const {
  for (size_t i = 0; i < def_.returns_.size(); ++i) {
    if (OverwrittenBy(i) >= 0) specs.insert(specs.begin() + i, arguments[OverwrittenBy(i)].spec);
  }
  return specs;
}

void Op::RethrowNamed() const {
  try {
    throw;
  } catch (const TypeError &error) {
    MS_EXCEPTION(mindspore::TypeError) << "For '" << name_ << "', " << error.what() << ".";
  } catch (const std::invalid_argument &error) {
    MS_EXCEPTION(mindspore::ValueError) << "For '" << name_ << "', " << error.what() << ".";
  } catch (const std::exception &error) {
    MS_LOG(EXCEPTION) << "For '" << name_ << "', " << error.what() << ".";
  }
}

}  // namespace opgen::internal
