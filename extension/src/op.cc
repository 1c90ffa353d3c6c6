#include "opgen/internal/op.h"

#include <algorithm>
#include <map>
#include <utility>

#include "extension/src/dtypes.h"

namespace opgen::internal {
namespace {

std::map<std::string, Op *> &Registry() {
  static std::map<std::string, Op *> ops;
  return ops;
}

// Apart from the ops, which may be constructed after their runners register.
auto &Runners() {
  static std::map<std::pair<std::string, mindspore::device::DeviceType>, Runner> runners;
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

RunnerRegistration::RunnerRegistration(const std::string &op, mindspore::device::DeviceType device, Runner runner) {
  Runners()[{op, device}] = runner;
}

Op::Op(std::string name, const mindspore::ops::OpDef *def, InferFunction infer, KernelFunction kernel,
       std::vector<size_t> written)
    : name_(std::move(name)), def_(def), infer_(infer), kernel_(kernel), written_(std::move(written)) {
  Registry()[name_] = this;
}

Op &Op::Named(const std::string &name) { return *Registry().at(name); }

bool Op::Writes(size_t argument) const {
  return std::find(written_.begin(), written_.end(), argument) != written_.end();
}

bool Op::ReturnsSequence() const { return IsSequence(def_->returns_[0].arg_dtype_); }

int64_t Op::OverwrittenBy(size_t output) const {
  return ReturnsSequence() ? -1 : def_->returns_[output].inplace_input_index_;
}

Runner Op::RunnerFor(mindspore::device::DeviceType device) const {
  const auto found = Runners().find({name_, device});
  return found == Runners().end() ? nullptr : found->second;
}

std::vector<TensorSpec> Op::Infer(const Arguments &arguments) const {
  try {
    std::vector<TensorSpec> specs = infer_(arguments);
    for (const TensorSpec &spec : specs) {
      if (std::any_of(spec.shape.begin(), spec.shape.end(), [](int64_t extent) { return extent < 0; })) {
        throw std::invalid_argument("the infer function gave a shape with a negative extent");
      }
    }
    for (size_t i = 0; i < def_->returns_.size(); ++i) {
      if (OverwrittenBy(i) >= 0) specs.insert(specs.begin() + i, arguments[OverwrittenBy(i)].spec);
    }
    return specs;
  } catch (...) {
    RethrowNaming(name_);
  }
}

void Op::Launch(const Arguments &arguments, const Arguments &outputs) const {
  try {
    kernel_(arguments, outputs);
  } catch (...) {
    RethrowNaming(name_);
  }
}

}  // namespace opgen::internal
