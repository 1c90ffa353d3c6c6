#include "kernel/forecast.h"

#include <algorithm>
#include <deque>
#include <exception>
#include <set>

#include "kernel/call.h"
#include "kernel/symbolic_run.h"

namespace opgen::internal {
namespace {

// What the unknown extents and scalars become if the infer function needs them as plain numbers.
struct Placeholders {
  int64_t extent, scalar;
};

// Two, to notice a count or a dtype that depends on them. An extent should divide well, and an int may be an axis.
constexpr Placeholders kPlaceholders[] = {{960, 1}, {192, 2}};
constexpr int64_t kMostSteps = 200'000;  // Of all the ways through a function together. It is some milliseconds.
constexpr size_t kLargestRank = 5;

// Calls `visit` for each argument and each item of one.
template <typename List, typename Visit>
void ForEach(List &arguments, const Visit &visit) {
  for (auto &argument : arguments) {
    visit(argument);
    ForEach(argument.items, visit);
  }
}

template <typename Predicate>
bool AnyOf(const Arguments &arguments, const Predicate &predicate) {
  bool found = false;
  ForEach(arguments, [&](const Argument &argument) { found |= predicate(argument); });
  return found;
}

bool HasUnknownLength(const Argument &argument) {
  return argument.shape == Dims{kUnknownRank} || (argument.is_unknown && !argument.items.empty());
}

// Whether infer cannot even be given the argument without a placeholder.
bool IsOpaque(const Argument &argument) { return argument.is_unknown || HasUnknownLength(argument); }

// Each way to settle the unknown ranks and lengths. From the fourth on, they follow the third.
std::vector<Arguments> WithKnownLengths(const Arguments &arguments) {
  size_t count = 0, ways = 1;
  ForEach(arguments, [&](const Argument &argument) {
    if (HasUnknownLength(argument) && ++count <= 3) ways *= kLargestRank;
  });
  std::vector<Arguments> settled(ways, arguments);
  for (size_t way = 0; way < ways; ++way) {
    size_t digits = way, seen = 0;
    ForEach(settled[way], [&](Argument &argument) {
      if (!HasUnknownLength(argument)) return;
      const size_t length = digits % kLargestRank + 1;  // Never 0: infer may read the last extent unchecked.
      if (++seen < 3) digits /= kLargestRank;
      if (argument.items.empty()) {
        argument.shape.assign(length, kUnknown);
      } else {
        argument.items.resize(length, Argument(argument.items[0]));
        argument.is_unknown = false;
      }
    });
  }
  return settled;
}

// A plain copy of an unknown extent often has to equal one of these.
std::set<int64_t> NumbersIn(const Arguments &arguments) {
  std::set<int64_t> numbers;
  ForEach(arguments, [&](const Argument &argument) {
    numbers.insert(argument.shape.begin(), argument.shape.end());
    int64_t sum = 0;
    for (const Argument &item : argument.items) {
      if (const auto *number = std::get_if<int64_t>(&item.number.value)) {
        sum = Compute(Operation::kAdd, sum, item.is_unknown ? 1 : *number);
      }
    }
    numbers.insert(sum);
    if (const auto *number = std::get_if<int64_t>(&argument.number.value)) numbers.insert(*number);
  });
  return numbers;
}

class Forecaster {
 public:
  Forecaster(const OpTable &table, const Arguments &arguments)
      : table_(table), numbers_(NumbersIn(arguments)), is_traced_(!AnyOf(arguments, IsOpaque)) {
    const std::vector<Arguments> settled = WithKnownLengths(arguments);
    has_unknown_lengths_ = settled.size() > 1;
    const auto explore = [&](Placeholders placeholders) {
      for (const Arguments &one : settled) Explore(one, placeholders, kMostSteps / settled.size());
    };
    explore(kPlaceholders[0]);
    if (is_traced_) return;
    explore(kPlaceholders[1]);
    const std::vector<int64_t> others(numbers_.rbegin(), std::make_reverse_iterator(numbers_.upper_bound(0)));
    for (size_t i = 0; i < others.size() && i < 16 && !agreed_; ++i) {
      for (const int64_t scalar : {int64_t{1}, others[i]}) explore({others[i], scalar});
    }
    if (!agreed_) explore({kPlaceholders[0].extent, -1});
  }

  Forecast Result() const {
    const std::string remedy =
        std::string("keep extents as opgen::Extent, or define ") + table_.class_name + "InferDynamic";
    Require(!is_unstable_,
            "the number or the dtype of the outputs depends on what the graph leaves unknown; make that static");
    if (!agreed_) RethrowRefusal(remedy);
    Forecast forecast = *agreed_;
    for (Argument &output : forecast.outputs) {
      if (!is_complete_) output.shape = {kUnknownRank};
      if (!is_traced_ && output.shape != Dims{kUnknownRank}) output.shape.assign(output.shape.size(), kUnknown);
    }
    for (size_t i = 0; i < forecast.outputs.size() && !is_traced_; ++i) {
      if (computed_ranks_.count(i) != 0) forecast.outputs[i].shape = {kUnknownRank};
    }
    return forecast;
  }

 private:
  // Takes every way through the function, by counting through the choices.
  void Explore(const Arguments &arguments, Placeholders placeholders, int64_t steps) {
    std::vector<bool> choices;
    while (!is_unstable_) {
      SymbolicRun run(&choices, &steps, placeholders.extent);
      Try(arguments, placeholders.scalar, &run);
      is_traced_ &= !run.has_pinned();
      numbers_.merge(run.Thresholds());
      while (!choices.empty() && choices.back()) choices.pop_back();
      is_complete_ &= steps >= 0 && !run.is_cut_short();
      if (choices.empty() || steps < 0) return;
      choices.back() = true;
    }
  }

  void Try(Arguments arguments, int64_t scalar, SymbolicRun *run) {
    std::deque<Shape> shapes;
    ForEach(arguments, [&](Argument &argument) {
      if (argument.is_unknown) std::visit([&](auto &value) { Fill(&value, scalar); }, argument.number.value);
      if (!argument.is_tensor()) return;
      Shape &shape = shapes.emplace_back();
      for (const int64_t extent : argument.shape)
        shape.push_back(extent == kUnknown ? run->NewSymbol() : Extent(extent));
      shape.set_has_computed_rank(has_unknown_lengths_);
      argument.traced = &shape;
    });
    try {
      Accept(table_.infer(arguments), arguments, *run);
    } catch (const SymbolicRun::OutOfSteps &) {
    } catch (...) {
      if (!refusal_) refusal_ = std::current_exception();
    }
  }

  static void Fill(bool *value, int64_t scalar) { *value = scalar % 2 != 0; }
  static void Fill(int64_t *value, int64_t scalar) { *value = scalar; }
  static void Fill(double *value, int64_t scalar) { *value = scalar / 4.0; }

  void Accept(const std::vector<TensorSpec> &specs, const Arguments &arguments, const SymbolicRun &run) {
    Forecast next;
    for (const auto &[dtype, shape] : specs) {
      if (shape.has_computed_rank() && !IsAnArgument(shape, arguments)) computed_ranks_.insert(next.outputs.size());
      Dims &known = next.outputs.emplace_back(Argument::Tensor(dtype, {})).shape;
      for (const Extent &extent : shape) {
        next.depends_on_data |= run.IsAtMost(extent);
        const auto value = run.IsAtMost(extent) ? std::nullopt : run.ValueOf(extent);
        Require(value.value_or(0) >= 0, "the infer function gave a shape with a negative extent");
        known.push_back(value.value_or(kUnknown));
      }
    }
    if (!agreed_) agreed_ = next;
    agreed_->depends_on_data |= next.depends_on_data;
    is_unstable_ |= next.outputs.size() != agreed_->outputs.size();
    for (size_t i = 0; i < next.outputs.size() && !is_unstable_; ++i) {
      is_unstable_ |= agreed_->outputs[i].dtype != next.outputs[i].dtype;
      Dims &shape = agreed_->outputs[i].shape;
      if (shape.size() != next.outputs[i].shape.size()) shape = {kUnknownRank};
      for (size_t axis = 0; axis < shape.size() && shape[axis] != kUnknownRank; ++axis) {
        if (shape[axis] != next.outputs[i].shape[axis]) shape[axis] = kUnknown;
      }
    }
  }

  // As in `full(size)`, where the sequence's length is the rank whatever its items are.
  bool IsAnArgument(const Shape &shape, const Arguments &arguments) const {
    const auto is_item = [](const Extent &extent, const Argument &item) {
      return item.kind == Argument::Kind::kNumber && !extent.tracer() && extent.term() == item.number.As<int64_t>();
    };
    return !has_unknown_lengths_ && !shape.empty() && AnyOf(arguments, [&](const Argument &it) {
      return std::equal(shape.begin(), shape.end(), it.items.begin(), it.items.end(), is_item);
    });
  }

  [[noreturn]] void RethrowRefusal(const std::string &remedy) const {
    Require(refusal_ != nullptr, "the infer function loops up to an extent that the graph leaves unknown; " + remedy);
    if (is_traced_) std::rethrow_exception(refusal_);
    try {
      std::rethrow_exception(refusal_);
    } catch (const TypeError &) {
      throw;
    } catch (const std::exception &error) {
      throw std::invalid_argument(std::string(error.what()) + ". That is with placeholders for what the graph " +
                                  "leaves unknown; if the real values would do, " + remedy);
    }
  }

  const OpTable &table_;
  std::set<int64_t> numbers_;
  bool is_traced_;  // No run has used a placeholder, not even one that the function then refused.
  bool has_unknown_lengths_ = false;
  bool is_complete_ = true;
  bool is_unstable_ = false;
  std::optional<Forecast> agreed_;
  std::set<size_t> computed_ranks_;  // The outputs whose rank is known only while all is traced.
  std::exception_ptr refusal_;
};

Forecast AsStated(const std::vector<TensorSpec> &specs) {
  Forecast forecast;
  for (const TensorSpec &spec : specs) {
    Dims &shape = forecast.outputs.emplace_back(Argument::Tensor(spec.dtype, spec.shape)).shape;
    forecast.depends_on_data |= std::any_of(shape.begin(), shape.end(), IsBound);
    std::replace_if(shape.begin(), shape.end(), IsBound, kUnknown);
  }
  return forecast;
}

std::string Spell(const Dims &shape) {
  std::string text;
  for (int64_t extent : shape) text += (text.empty() ? "" : ", ") + (extent < 0 ? "None" : std::to_string(extent));
  return "(" + text + ")";
}

}  // namespace

bool HasUnknowns(const Arguments &arguments) {
  return AnyOf(arguments, [](const Argument &it) {
    return IsOpaque(it) || std::count(it.shape.begin(), it.shape.end(), kUnknown) != 0;
  });
}

Forecast Foresee(const OpTable &table, const Arguments &arguments) {
  return Naming(table, [&] {
    const bool is_stated = table.infer_dynamic != nullptr && HasUnknowns(arguments) && !AnyOf(arguments, IsOpaque);
    Forecast forecast = is_stated ? AsStated(table.infer_dynamic(arguments)) : Forecaster(table, arguments).Result();
    forecast.outputs = WithOverwritten(table, arguments, std::move(forecast.outputs));
    return forecast;
  });
}

void CheckPromise(const OpTable &table, const Forecast &promised, const Arguments &outputs) {
  Naming(table, [&] {
    Require(outputs.size() == promised.outputs.size(), "the graph was compiled for another number of outputs");
    Require(promised.depends_on_data || !DependsOnData(outputs), "the graph was compiled without its AtMost");
    const auto fits = [](int64_t expected, int64_t extent) { return expected == kUnknown || expected == extent; };
    for (size_t i = 0; i < outputs.size(); ++i) {
      Require(outputs[i].dtype == promised.outputs[i].dtype, "the graph was compiled for another dtype of output");
      const Dims &expected = promised.outputs[i].shape, &found = outputs[i].shape;
      if (expected != Dims{kUnknownRank} &&
          !std::equal(expected.begin(), expected.end(), found.begin(), found.end(), fits)) {
        throw std::invalid_argument("the graph was compiled for an output of shape " + Spell(expected) +
                                    ", but it is " + Spell(found) + ". Keep extents as opgen::Extent, and check " +
                                    table.class_name + "InferDynamic if there is one");
      }
    }
  });
}

}  // namespace opgen::internal
