// What a graph is told of outputs while it does not know the inputs.
#undef NDEBUG
#include "kernel/forecast.h"

#include <algorithm>
#include <cassert>
#include <cstdio>
#include <functional>
#include <numeric>
#include <random>
#include <sstream>

#include "kernel/call.h"

namespace {

using namespace opgen;
using namespace opgen::internal;

constexpr int64_t N = kUnknown;
const Dims kAnyRank = {kUnknownRank};

// An op of two tensors, whose infer function is `rule`.
std::function<Shape(const Shape &x, const Shape &y)> rule;

constexpr ArgumentRow kTensor = {"x", {Element::kTensor}, {}, "", false, false, false, Access::kDefault, -1};
constexpr ArgumentRow kArguments[] = {kTensor, kTensor};
constexpr OutputRow kOutputs[] = {{"out", {Element::kTensor}, -1}};

OpTable Table() {
  OpTable table{};
  table.name = "op", table.class_name = "Op", table.arguments = kArguments, table.outputs = kOutputs;
  table.infer = [](const Arguments &it) {
    return ToSpecs(TensorSpec{DType::kFloat32, rule(Get<TensorSpec>(it[0]).shape, Get<TensorSpec>(it[1]).shape)});
  };
  return table;
}

Arguments Tensors(const Dims &x, const Dims &y) {
  return {Argument::Tensor(DType::kFloat32, x), Argument::Tensor(DType::kFloat32, y)};
}

Dims Known(const Dims &x, const Dims &y, decltype(rule) infer) {
  rule = infer;
  return Foresee(Table(), Tensors(x, y)).outputs[0].shape;
}

std::string Refusal(const Dims &x, decltype(rule) infer) {
  try {
    Known(x, {}, infer);
  } catch (const OpError &error) {
    return error.what();
  }
  return "";
}

Extent SizeOf(const Shape &shape) { return TensorSpec{DType::kFloat32, shape}.size(); }

#define RULE(...) []([[maybe_unused]] const Shape &x, [[maybe_unused]] const Shape &y) -> Shape { __VA_ARGS__; }

Shape Broadcast(const Shape &x, const Shape &y) {
  Shape out = x;
  for (size_t axis = 0; axis < x.size(); ++axis) {
    Require(x[axis] == y[axis] || x[axis] == 1 || y[axis] == 1, "no broadcast");
    if (x[axis] == 1) out[axis] = y[axis];
  }
  return out;
}

void CheckOrdinaryFunctionsKeepWhatIsFixed() {
  assert(Known({N, 6}, {}, RULE(return x)) == (Dims{N, 6}));
  assert(Known({5, N}, {N, 7}, RULE(Require(x[1] == y[0], "k"); return {x[0], y[1]})) == (Dims{5, 7}));
  assert(Known({N, N}, {8}, RULE(Require(x[1] == y[0], "k"); return x)) == (Dims{N, 8}));
  assert(Known({N, 1, N, 3}, {4, N, 1, N}, Broadcast) == (Dims{4, N, N, 3}));
  assert(Known({N, N, N, N}, {N, N, N, N}, Broadcast) == (Dims{N, N, N, N}));
  assert(Known({N, 4, 3}, {}, RULE(return {x[0], SizeOf(x) / x[0]})) == (Dims{N, 12}));
  assert(Known({N, 6}, {}, RULE(return {std::min(x[0], int64_t{512}), std::max(int64_t{2}, x[1])})) == (Dims{N, 6}));
  assert(Known({N, 6}, {}, RULE(return {y.empty() ? x[0] : 1, y.empty() ? 1 : x[1], 4})) == (Dims{N, 1, 4}));
  assert(Known({N, 6}, {}, RULE(Require(x[0] > 2, "it is " + std::to_string(x[0])); return x)) == (Dims{N, 6}));
  assert(Known({N, 6}, {}, RULE(std::ostringstream text; text << x[0]; assert(text.str() == "None"); return x)) ==
         (Dims{N, 6}));
  assert(Known({N, 6}, {}, RULE(const int64_t width = x[1]; return {x[0], width / 2})) == (Dims{N, 3}));
  assert(Known({N, 6}, {}, RULE(return {AtMost(x[0]), AtMost(x[1]), 2})) == (Dims{N, N, 2}));
}

void CheckNothingIsGuessed() {
  assert(Known({N, 6}, {}, RULE(return {x[0] == 13 ? 2 : 1, x[1]})) == (Dims{N, 6}));
  assert(Known({N}, {}, RULE(return {(x[0] + 16383) / 16384})) == Dims{N});
  assert(Known({N}, {}, RULE(const int64_t n = x[0]; return {(n + 16383) / 16384})) == Dims{N});
  assert(Known({N, 2, 3}, {}, RULE(const int64_t n = x[0]; return {n > 5000 ? x[1] : x[2]})) == Dims{N});
  assert(Known({N, 6}, {}, RULE(Shape out = x; for (int64_t &extent : out) extent *= 2; return out)) == (Dims{N, N}));
  assert(Known({N, 6}, {}, RULE(return x[0] == 1 ? Shape{x[1]} : x)) == kAnyRank);
  const auto squeezed = [](const Shape &x, const Shape &) {
    Shape out;
    std::copy_if(x.begin(), x.end(), std::back_inserter(out), [](int64_t extent) { return extent != 1; });
    return out;
  };
  assert(Known({N, 6}, {}, squeezed) == kAnyRank);
  assert(Known(kAnyRank, {}, RULE(Require(x.size() == 2, "rank"); return x)) == kAnyRank);
  assert(Known({N}, {}, RULE(Extent power = 1; while (power < x[0]) power *= 2; return {power})) == kAnyRank);
  assert(Known({N}, {}, RULE(Extent left = x[0]; while (left >= 2) left /= 2; return {left})) == kAnyRank);
}

void CheckRefusals() {
  assert(Refusal({N}, RULE(Require(x.size() == 2, "not a matrix"); return x)) == "For 'op', not a matrix.");
  assert(Known({N}, {8}, RULE(const int64_t a = x[0], b = y[0]; Require(a == b, "k"); return x)) == Dims{N});
  assert(Refusal({N}, RULE(const int64_t n = x[0]; Require(n == 77, "n"); return x)).find("OpInferDynamic") !=
         std::string::npos);
  // A plain copy keeps to the checks that came before it.
  assert(Known({N}, {}, RULE(Require(x[0] <= 4, "n"); const int64_t n = x[0]; assert(n <= 4); return x)) == kAnyRank);
}

// Nothing shows that a plain copy has chosen between two shapes that are written out. The launch finds it.
void CheckARankThatDoesNotHold() {
  rule = RULE(const int64_t n = x[0]; return n == 13 ? Shape{1, n} : Shape{n});
  const Forecast forecast = Foresee(Table(), Tensors({N}, {}));
  std::string refusal;
  try {
    CheckPromise(Table(), forecast, Infer(Table(), Tensors({13}, {})));
  } catch (const OpError &error) {
    refusal = error.reason();
  }
  assert(refusal.find("compiled for an output of shape (None), but it is (1, 13)") != std::string::npos);
}

// Random infer functions: arithmetic, branches, checks and plain copies, and then a shape of what they computed.
class RandomRule {
 public:
  explicit RandomRule(unsigned seed) : seed_(seed) {}

  Shape operator()(const Shape &x, const Shape &y) const {
    std::minstd_rand chance(seed_);
    std::vector<Extent> values = {x[0], x[1], y[0], y[1], 1, 2, 3, 7};
    const auto pick = [&] { return values[chance() % values.size()]; };
    bool has_plain_copy = false;
    for (int steps = 1 + chance() % 6; steps > 0; --steps) {
      const Extent a = pick(), b = pick(), c = pick();
      const int kind = chance() % 14;
      has_plain_copy |= kind >= 12;
      values.push_back(Step(kind, a, b, c));
    }
    const Extent a = values.back(), b = pick(), c = pick(), d = pick();
    const int form = chance() % 5;
    if (form == 0 && !has_plain_copy) return c < d ? Shape{a} : Shape{a, b};
    if (form != 1) return {a, b};
    Shape out;
    for (const Extent &extent : {a, b, c}) {
      if (static_cast<int64_t>(extent) != 1) out.push_back(extent);
    }
    return out;
  }

 private:
  static Extent Step(int kind, Extent a, Extent b, Extent c) {
    switch (kind) {
      case 0:
        return a + b;
      case 1:
        return a - b;
      case 2:
        return a * b;
      case 3:
        return a / b;
      case 4:
        return a % b;
      case 5:
        return a * b * c / b;
      case 6:
        return std::min(a, b);
      case 7:
        return a == b ? c : a;
      case 8:
        return a < b ? b : c;
      case 9:
        return Require(a == b, "equal"), c;
      case 10:
        return Require(a > b, "greater"), a;
      case 11:
        return Require(a % b == 0, "a multiple"), a / b;
      case 12:
        return static_cast<int64_t>(a) > 9 ? b : c;
      default:
        return Extent((static_cast<int64_t>(a) + 15) / 16);
    }
  }

  unsigned seed_;
};

void CheckRandomFunctions() {
  const OpTable table = Table();
  std::minstd_rand chance(1);
  int stated = 0, compared = 0;
  for (unsigned seed = 1; seed <= 1500; ++seed) {
    rule = RandomRule(seed * 2654435761u);
    Dims declared(4);
    for (int64_t &extent : declared) extent = chance() % 2 ? N : chance() % 8;
    const auto split = [](const Dims &it) { return Tensors({it[0], it[1]}, {it[2], it[3]}); };
    Forecast forecast;
    try {
      forecast = Foresee(table, split(declared));
    } catch (const OpError &) {
      continue;
    }
    const Dims &known = forecast.outputs[0].shape;
    stated += std::count_if(known.begin(), known.end(), [](int64_t extent) { return extent >= 0; });
    for (int trial = 0; trial < 40; ++trial) {
      Dims real = declared;
      for (int64_t &extent : real) extent = extent != N ? extent : chance() % (trial % 2 ? 4 : 40);
      Arguments outputs;
      try {
        outputs = Infer(table, split(real));
      } catch (const OpError &) {
        continue;
      }
      CheckPromise(table, forecast, outputs);  // It throws if anything that was stated does not hold.
      ++compared;
    }
  }
  std::printf("%d extents were stated, and %d real calls agreed\n", stated, compared);
  assert(stated > 500 && compared > 20000);
}

}  // namespace

int main() {
  CheckOrdinaryFunctionsKeepWhatIsFixed();
  CheckNothingIsGuessed();
  CheckRefusals();
  CheckARankThatDoesNotHold();
  CheckRandomFunctions();
}
