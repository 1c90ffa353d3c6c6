#include "extension/src/probing.h"

#include <algorithm>
#include <map>
#include <set>

#include "extension/src/division_trap.h"

namespace opgen::internal {
namespace {

using Values = std::vector<int64_t>;  // One for each hole.
using Group = std::vector<size_t>;    // Holes that may have to change together.

// Small first, as an int may be an index. None is 0, by which infer functions divide.
constexpr int64_t kStandIns[] = {2, 1, 24, 3, 4, 8, 16, 64, 128, 960};
constexpr int64_t kLargestScanned = 4096;
constexpr size_t kLargestRank = 5;

// Calls `visit` for each argument and each item of one.
template <typename List, typename Visit>
void ForEach(List &arguments, const Visit &visit) {
  for (auto &argument : arguments) {
    visit(argument);
    ForEach(argument.items, visit);
  }
}

bool HasUnknownLength(const Argument &argument) {
  return argument.spec.shape == Shape{kUnknownRank} || (argument.is_unknown && !argument.items.empty());
}

// What the calls so far agree on.
class Agreement {
 public:
  void Add(const Forecast &next) {
    if (!forecast_) forecast_ = next;
    forecast_->depends_on_data |= next.depends_on_data;
    is_unstable_ |= next.specs.size() != forecast_->specs.size();
    for (size_t i = 0; i < next.specs.size() && !is_unstable_; ++i) {
      auto &[dtype, shape] = forecast_->specs[i];
      is_unstable_ |= dtype != next.specs[i].dtype;
      if (shape.size() != next.specs[i].shape.size()) shape = {kUnknownRank};
      for (size_t axis = 0; axis < shape.size() && shape[axis] != kUnknownRank; ++axis) {
        if (shape[axis] != next.specs[i].shape[axis]) shape[axis] = kUnknown;
      }
    }
  }

  void Refuse(const std::exception &error) {
    if (!first_error_) first_error_ = std::current_exception(), first_message_ = error.what();
  }

  bool is_empty() const { return !forecast_; }

  Forecast Result(const OpTable &table) const {
    const std::string remedy = std::string("define ") + table.class_name + "InferDynamic";
    Require(!is_unstable_, "the number or the dtype of the outputs depends on what the graph leaves unknown; make "
                           "that static, or " + remedy);
    if (forecast_) return *forecast_;
    try {
      std::rethrow_exception(first_error_);
    } catch (const TypeError &) {
      throw;
    } catch (const std::exception &) {
      throw std::invalid_argument(first_message_ + ". That is with stand-ins for what the graph leaves unknown; if " +
                                  "the real shapes would do, " + remedy);
    }
  }

 private:
  std::optional<Forecast> forecast_;
  bool is_unstable_ = false;
  std::exception_ptr first_error_;
  std::string first_message_;
};

// Fills the holes of arguments whose ranks and lengths are all known.
class Prober {
 public:
  Prober(const OpTable &table, Arguments arguments, const DivisionTrap &trap, Agreement *agreement)
      : table_(table), arguments_(std::move(arguments)), trap_(trap), agreement_(*agreement) {
    std::set<int64_t> known;
    ForEach(arguments_, [&](Argument &argument) {
      Shape &shape = argument.spec.shape;
      for (size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] != kUnknown) {
          known.insert(shape[axis]);
          continue;
        }
        by_axis_[axis].push_back(holes_.size());
        by_axis_[static_cast<int64_t>(axis - shape.size())].push_back(holes_.size());
        holes_.push_back({&shape[axis], nullptr});
      }
      const auto *number = std::get_if<int64_t>(&argument.scalar.value);
      if (argument.is_unknown) holes_.push_back({nullptr, &argument.scalar});
      if (!argument.is_unknown && number && *number > 0) known.insert(*number);
    });
    // An unknown extent often has to equal a known number.
    stand_ins_.assign(std::begin(kStandIns), std::end(kStandIns));
    stand_ins_.insert(stand_ins_.end(), known.rbegin(), known.rend());
  }

  // `is_thorough` allows thousands of calls to find the first stand-ins that infer accepts.
  void Probe(bool is_thorough) {
    if (!FindUniform() && !(is_thorough && (FindMixed() || FindByScanning()))) return;
    const Values base = last_tried_;
    for (const Group &group : Groups()) Vary(base, group);
  }

 private:
  struct Hole {
    int64_t *extent;
    Scalar *scalar;

    void Fill(int64_t value) const {
      if (extent) {
        *extent = value;
      } else if (std::holds_alternative<bool>(scalar->value)) {
        scalar->value = value % 2 != 0;
      } else if (std::holds_alternative<double>(scalar->value)) {
        scalar->value = value / 4.0;
      } else {
        scalar->value = value;
      }
    }
  };

  bool Try(const Values &values) {
    last_tried_ = values;
    for (size_t i = 0; i < holes_.size(); ++i) holes_[i].Fill(values[i]);
    try {
      std::vector<TensorSpec> specs;
      trap_.Run([&] { specs = table_.infer(arguments_); });
      for (const TensorSpec &spec : specs) OutputFor(spec);
      agreement_.Add(Forecast(std::move(specs)));
      return true;
    } catch (const std::exception &error) {
      agreement_.Refuse(error);
      return false;
    }
  }

  bool FindUniform() {
    return std::any_of(stand_ins_.begin(), stand_ins_.end(), [&](int64_t v) { return Try(Values(holes_.size(), v)); });
  }

  // Each call deals three stand-ins out among the holes. Ints get 0 as well.
  bool FindMixed() {
    uint64_t state = 0;
    const auto below = [&](size_t limit) { return ((state = state * 6364136223846793005u + 1) >> 33) % limit; };
    for (int call = 0; call < 4000 && !holes_.empty(); ++call) {
      int64_t hand[4] = {};
      for (size_t i = 0; i < 3; ++i) hand[i] = stand_ins_[below(stand_ins_.size())];
      Values values;
      for (const Hole &hole : holes_) values.push_back(hand[below(hole.extent ? 3 : 4)]);
      if (Try(values)) return true;
    }
    return false;
  }

  // For an op that needs one particular size, or a multiple of one.
  bool FindByScanning() {
    for (int64_t value = 1; value <= kLargestScanned && !holes_.empty(); ++value) {
      Values first(holes_.size(), 1), last = first;
      first.front() = last.back() = value;
      if (Try(Values(holes_.size(), value)) || Try(first) || Try(last)) return true;
    }
    return false;
  }

  // All holes, those of one axis, and any one, two or three.
  std::set<Group> Groups() const {
    std::set<Group> groups;
    Group all;
    for (size_t i = 0; i < holes_.size(); ++i) {
      all.push_back(i);
      groups.insert({i});
      for (size_t j = 0; j < i && holes_.size() <= 32; ++j) {
        groups.insert({j, i});
        for (size_t k = 0; k < j && holes_.size() <= 12; ++k) groups.insert({k, j, i});
      }
    }
    groups.insert(all);
    for (const auto &[axis, group] : by_axis_) groups.insert(group);
    return groups;
  }

  void Vary(const Values &base, const Group &group) {
    const auto move = [&](int64_t factor, int64_t offset) {
      Values values = base;
      for (size_t i : group) values[i] = values[i] * factor + offset;
      return values != base && Try(values);
    };
    const auto is_extent = [&](size_t i) { return holes_[i].extent != nullptr; };
    const bool moves = move(2, 0) + move(1, 1) + move(0, 1) > 0;
    if (!moves && group.size() > 1) return;
    for (int64_t stand_in : stand_ins_) move(0, stand_in);
    if (std::all_of(group.begin(), group.end(), is_extent)) move(kLargestScanned, 0);
    if (std::none_of(group.begin(), group.end(), is_extent)) move(0, 0), move(0, -1);
  }

  const OpTable &table_;
  Arguments arguments_;
  const DivisionTrap &trap_;
  Agreement &agreement_;
  std::vector<Hole> holes_;
  std::map<int64_t, Group> by_axis_;  // Counted from the first axis, and negatively from the last.
  Values stand_ins_, last_tried_;
};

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
        argument.spec.shape.assign(length, kUnknown);
      } else {
        argument.items.resize(length, Argument(argument.items[0]));
        argument.is_unknown = false;
      }
    });
  }
  return settled;
}

std::string Spell(const Shape &shape) {
  std::string text;
  for (int64_t extent : shape) text += (text.empty() ? "" : ", ") + (extent < 0 ? "None" : std::to_string(extent));
  return "(" + text + ")";
}

}  // namespace

bool HasUnknowns(const Arguments &arguments) {
  bool found = false;
  ForEach(arguments, [&](const Argument &argument) {
    found |= argument.is_unknown;
    for (int64_t extent : argument.spec.shape) found |= extent < 0;
  });
  return found;
}

Forecast::Forecast(std::vector<TensorSpec> inferred) : specs(std::move(inferred)) {
  for (TensorSpec &spec : specs) {
    depends_on_data |= DependsOnData(spec.shape);
    std::replace_if(spec.shape.begin(), spec.shape.end(), IsBound, kUnknown);
  }
}

Forecast InferDespiteUnknowns(const OpTable &table, const Arguments &arguments) {
  bool lacks_only_extents = true;
  ForEach(arguments, [&](const Argument &it) { lacks_only_extents &= !it.is_unknown && !HasUnknownLength(it); });
  if (table.infer_dynamic != nullptr && lacks_only_extents) return Forecast(table.infer_dynamic(arguments));

  const DivisionTrap trap;
  Agreement agreement;
  const std::vector<Arguments> settled = WithKnownLengths(arguments);
  for (const Arguments &candidate : settled) Prober(table, candidate, trap, &agreement).Probe(false);
  for (size_t i = 0; i < std::min(settled.size(), kLargestRank) && agreement.is_empty(); ++i) {
    Prober(table, settled[i], trap, &agreement).Probe(true);
  }
  return agreement.Result(table);
}

void CheckPromise(const OpTable &table, const Shape &promised, const Shape &found) {
  const auto fits = [](int64_t expected, int64_t extent) { return expected == kUnknown || expected == extent; };
  if (promised == Shape{kUnknownRank} || std::equal(promised.begin(), promised.end(), found.begin(), found.end(), fits)) {
    return;
  }
  throw std::invalid_argument("the graph was compiled for an output of shape " + Spell(promised) + ", but it is " +
                              Spell(found) + ". State what is known in " + table.class_name + "InferDynamic");
}

}  // namespace opgen::internal
