// One run of an infer function in which some extents are symbols.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "opgen/internal/argument.h"

namespace opgen::internal {

// A comparison that the symbols leave open is answered from `choices`, and beyond their end by adding one. So runs
// with different choices take all the ways through the function.
class SymbolicRun final : public Tracer {
 public:
  // Thrown through the infer function once it has used up `steps`, as in a loop up to a symbol.
  struct OutOfSteps {};

  // A symbol that is pinned becomes `placeholder`.
  SymbolicRun(std::vector<bool> *choices, int64_t *steps, int64_t placeholder)
      : choices_(*choices), steps_(*steps), placeholder_(placeholder) {}

  // An extent of which nothing is known but that it is not negative.
  Extent NewSymbol();

  Extent Apply(Operation operation, Extent left, Extent right) override;
  bool Holds(Relation relation, Extent left, Extent right) override;
  int64_t Pin(Extent extent) override;
  std::string Describe(Extent extent) override;

  // The number that an extent must be, given the choices so far.
  std::optional<int64_t> ValueOf(Extent extent) const;
  bool IsAtMost(Extent extent) const;

  // From then on, anything that the function did may have depended on the placeholder.
  bool has_pinned() const { return has_pinned_; }
  // Whether the run ended because the placeholder contradicts a choice.
  bool is_cut_short() const { return is_cut_short_; }
  // The numbers that symbols were compared with.
  std::set<int64_t> Thresholds() const;

 private:
  struct Term {
    std::optional<Operation> operation;  // None for a symbol.
    Extent left, right;
    bool is_natural;
    std::optional<Extent> equals = {};  // A number or an earlier term, by a choice.
  };

  struct Fact {
    Relation relation;
    Extent left, right;
    bool holds;
  };

  // A number times some terms.
  struct Product {
    int64_t coefficient = 1;
    std::multiset<int64_t> terms = {};
  };

  using Key = std::tuple<int, bool, int64_t, bool, int64_t>;
  static Key KeyOf(int verb, Extent left, Extent right);

  void Step();
  Extent Resolved(Extent extent) const;
  bool IsNatural(Extent extent) const;
  void Factor(Extent extent, Product *product) const;
  std::optional<Extent> ExactQuotient(Extent dividend, Extent divisor);
  std::optional<bool> Evident(Relation relation, Extent left, Extent right) const;
  std::vector<std::optional<int64_t>> Evaluate(std::optional<int64_t> symbols) const;

  std::vector<bool> &choices_;
  int64_t &steps_;
  int64_t placeholder_;
  std::vector<Term> terms_;
  std::vector<Fact> facts_;
  std::map<Key, int64_t> term_indexes_, fact_indexes_;
  bool has_pinned_ = false, is_cut_short_ = false;
};

}  // namespace opgen::internal
