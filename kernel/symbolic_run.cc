#include "kernel/symbolic_run.h"

#include <utility>

namespace opgen::internal {
namespace {

constexpr size_t kMostChoices = 20'000;

using Values = std::vector<std::optional<int64_t>>;

bool IsNumber(Extent extent) { return extent.tracer() == nullptr; }

std::optional<int64_t> Look(const Values &values, Extent extent) {
  return IsNumber(extent) ? extent.term() : values[extent.term()];
}

}  // namespace

Extent SymbolicRun::NewSymbol() {
  terms_.push_back({std::nullopt, 0, 0, true});
  return Extent(this, terms_.size() - 1);
}

Extent SymbolicRun::Apply(Operation operation, Extent left, Extent right) {
  Step();
  left = Resolved(left), right = Resolved(right);
  if (IsNumber(left) && IsNumber(right)) return left.With(operation, right);
  if (operation == Operation::kDivide || operation == Operation::kRemainder) {
    if (IsNumber(right)) Compute(operation, 0, right.term());  // It throws for a zero.
    if (const auto quotient = ExactQuotient(left, right)) return operation == Operation::kDivide ? *quotient : 0;
  }
  const auto [found, is_new] = term_indexes_.emplace(KeyOf(static_cast<int>(operation), left, right), terms_.size());
  const bool keeps_sign = operation != Operation::kSubtract && operation != Operation::kAtMost;
  if (is_new) terms_.push_back({operation, left, right, keeps_sign && IsNatural(left) && IsNatural(right)});
  return Extent(this, found->second);
}

bool SymbolicRun::Holds(Relation relation, Extent left, Extent right) {
  Step();
  left = Resolved(left), right = Resolved(right);
  // The later term goes to the left, where it can be replaced by the other side.
  const bool is_reversed = IsNumber(left) || (!IsNumber(right) && left.term() < right.term());
  if (relation == Relation::kEqual && is_reversed) std::swap(left, right);
  if (const auto evident = Evident(relation, left, right)) return *evident;

  const auto [found, is_new] = fact_indexes_.emplace(KeyOf(static_cast<int>(relation), left, right), facts_.size());
  if (!is_new) return facts_[found->second].holds;
  // The first choice is "equal" and "not less", which passes most checks and leaves most loops. Any other loop is
  // left after so many rounds that there are no steps to try the rest.
  if (choices_.size() == facts_.size()) choices_.push_back(facts_.size() >= kMostChoices);
  const bool holds = choices_[facts_.size()] == (relation == Relation::kLess);
  facts_.push_back({relation, left, right, holds});
  if (holds && relation == Relation::kEqual) terms_[left.term()].equals = right;
  return holds;
}

int64_t SymbolicRun::Pin(Extent extent) {
  Step();
  if (const auto value = ValueOf(extent)) return *value;
  has_pinned_ = true;
  // The function may rely on the checks that it has passed, such as to index an array.
  const Values values = Evaluate(placeholder_);
  for (const auto &[relation, left, right, holds] : facts_) {
    const Extent a(*Look(values, left)), b(*Look(values, right));
    is_cut_short_ = a.Is(relation, b) != holds;
    Require(!is_cut_short_, "an extent became a plain number after it was compared");
  }
  return *Look(values, extent);
}

std::string SymbolicRun::Describe(Extent extent) {
  const auto value = ValueOf(extent);
  return value ? std::to_string(*value) : "None";
}

std::optional<int64_t> SymbolicRun::ValueOf(Extent extent) const {
  return IsNumber(extent) ? extent.term() : Look(Evaluate(std::nullopt), extent);
}

bool SymbolicRun::IsAtMost(Extent extent) const {
  return IsNumber(extent) ? IsBound(extent.term()) : terms_[extent.term()].operation == Operation::kAtMost;
}

std::set<int64_t> SymbolicRun::Thresholds() const {
  std::set<int64_t> numbers;
  for (const Fact &fact : facts_) {
    for (const Extent &side : {fact.left, fact.right}) {
      if (IsNumber(side)) numbers.insert(side.term());
    }
  }
  return numbers;
}

SymbolicRun::Key SymbolicRun::KeyOf(int verb, Extent left, Extent right) {
  return {verb, IsNumber(left), left.term(), IsNumber(right), right.term()};
}

void SymbolicRun::Step() {
  if (--steps_ < 0) throw OutOfSteps();
}

Extent SymbolicRun::Resolved(Extent extent) const {
  while (!IsNumber(extent) && terms_[extent.term()].equals) extent = *terms_[extent.term()].equals;
  return extent;
}

bool SymbolicRun::IsNatural(Extent extent) const {
  return IsNumber(extent) ? extent.term() >= 0 : terms_[extent.term()].is_natural;
}

void SymbolicRun::Factor(Extent extent, Product *product) const {
  constexpr size_t kMostFactors = 32;  // Squaring in a loop doubles them each time.
  extent = Resolved(extent);
  if (IsNumber(extent)) {
    product->coefficient = Compute(Operation::kMultiply, product->coefficient, extent.term());
  } else if (const Term &term = terms_[extent.term()];
             term.operation == Operation::kMultiply && product->terms.size() < kMostFactors) {
    Factor(term.left, product);
    Factor(term.right, product);
  } else {
    product->terms.insert(extent.term());
  }
}

// So that `x.size() / x.shape[0]` is known if the other extents are.
std::optional<Extent> SymbolicRun::ExactQuotient(Extent dividend, Extent divisor) {
  Product above, below;
  Factor(dividend, &above);
  Factor(divisor, &below);
  if (below.coefficient <= 0 || above.coefficient % below.coefficient != 0) return std::nullopt;
  for (const int64_t term : below.terms) {
    const auto found = above.terms.find(term);
    if (found == above.terms.end()) return std::nullopt;
    above.terms.erase(found);
  }
  Extent quotient(above.coefficient / below.coefficient);
  for (const int64_t term : above.terms) quotient *= Extent(this, term);
  return quotient;
}

std::optional<bool> SymbolicRun::Evident(Relation relation, Extent left, Extent right) const {
  if (IsNumber(left) && IsNumber(right)) return left.Is(relation, right);
  if (!IsNumber(left) && !IsNumber(right) && left.term() == right.term()) return relation == Relation::kEqual;
  if (IsNumber(right) && IsNatural(left) && right.term() < (relation == Relation::kLess ? 1 : 0)) return false;
  if (IsNumber(left) && IsNatural(right) && left.term() < 0) return relation == Relation::kLess;
  return std::nullopt;
}

// Every term's value, where the symbols that no choice has settled are `symbols`. With those, a choice settles
// nothing but a symbol, so that the other choices can be checked.
Values SymbolicRun::Evaluate(std::optional<int64_t> symbols) const {
  Values values;
  for (const Term &term : terms_) {
    std::optional<int64_t> value = symbols;
    if (term.operation) {
      const auto left = Look(values, term.left), right = Look(values, term.right);
      value = left && right ? std::optional(Compute(*term.operation, *left, *right)) : std::nullopt;
    }
    values.push_back(term.equals && !(term.operation && value) ? Look(values, *term.equals) : value);
  }
  steps_ -= static_cast<int64_t>(terms_.size() / 16);
  return values;
}

}  // namespace opgen::internal
