#include "kernel/aliases.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "kernel/call.h"
#include "kernel/strides.h"

namespace opgen::internal {
namespace {

// Two elements meet where a sum of strides, each times an index within its range, is the distance between them.
class Equation {
 public:
  explicit Equation(int64_t distance) : target_(distance) {}

  void Add(int64_t stride, int64_t lowest, int64_t highest) {
    if (stride < 0) return Add(-stride, -highest, -lowest);
    target_ -= stride * lowest;
    if (stride != 0 && lowest != highest) ranges_[stride] += highest - lowest;
  }

  bool HasSolution() const {
    std::vector<Term> terms;
    Term smaller{};
    for (const auto &[stride, range] : ranges_) {
      smaller = {stride, range, smaller.reach + stride * range, std::gcd(smaller.divisor, stride)};
      terms.push_back(smaller);
    }
    return Solve(terms, terms.size(), target_);
  }

 private:
  struct Term {
    int64_t stride, range;
    int64_t reach, divisor;  // Of this term and all with smaller strides.
  };

  // The largest stride goes first. In a view of a dense tensor, that leaves one or two choices for each index.
  static bool Solve(const std::vector<Term> &terms, size_t count, int64_t target) {
    if (count == 0) return target == 0;
    const Term &term = terms[count - 1];
    if (target < 0 || target > term.reach || target % term.divisor != 0) return false;
    const int64_t rest = term.reach - term.stride * term.range;
    for (int64_t index = std::min(term.range, target / term.stride); index >= 0; --index) {
      const int64_t left = target - index * term.stride;
      if (left > rest) break;
      if (Solve(terms, count - 1, left)) return true;
    }
    return false;
  }

  int64_t target_;
  std::map<int64_t, int64_t> ranges_;  // By stride. Each index runs from 0 to its range.
};

// The bytes from a tensor's lowest element to the end of its highest.
struct Span {
  const ArgumentRow *row;
  const Argument *tensor;
  uintptr_t owner;
  int64_t begin, end;
};

int64_t AddressOf(const Argument &tensor) {
  return reinterpret_cast<intptr_t>(tensor.storage) + tensor.offset * ElementSize(tensor.dtype);
}

Span SpanOf(const ArgumentRow &row, const Argument &tensor) {
  const int64_t width = ElementSize(tensor.dtype), first = AddressOf(tensor);
  Span span{&row, &tensor, reinterpret_cast<uintptr_t>(tensor.owner), first, first + width};
  if (tensor.strides.empty()) span.end = first + tensor.bytes();
  for (size_t axis = 0; axis < tensor.strides.size(); ++axis) {
    (tensor.strides[axis] < 0 ? span.begin : span.end) += (tensor.shape[axis] - 1) * tensor.strides[axis] * width;
  }
  return span;
}

[[noreturn]] void Refuse(const ArgumentRow &row, const std::string &reason) {
  throw std::runtime_error(std::string("'") + row.name + "' is written in place, but " + reason);
}

}  // namespace

bool ShareAnElement(const Argument &left, const Argument &right) {
  if (left.owner != right.owner || left.size() == 0 || right.size() == 0) return false;
  Equation equation(AddressOf(right) - AddressOf(left));
  for (const auto &[tensor, sign] : {std::pair(&left, 1), std::pair(&right, -1)}) {
    const int64_t width = ElementSize(tensor->dtype);
    const Dims strides = StridesOf(*tensor);
    for (size_t axis = 0; axis < strides.size(); ++axis) {
      equation.Add(sign * strides[axis] * width, 0, tensor->shape[axis] - 1);
    }
  }
  // Elements of one width either coincide or lie apart, unless one tensor starts within an element of the other.
  const int64_t unit =
      std::gcd(std::gcd(ElementSize(left.dtype), ElementSize(right.dtype)), AddressOf(right) - AddressOf(left));
  equation.Add(unit, 1 - ElementSize(right.dtype) / unit, ElementSize(left.dtype) / unit - 1);
  return equation.HasSolution();
}

bool RepeatsAnElement(const Argument &tensor) {
  if (IsDense(tensor)) return false;
  const Dims &shape = tensor.shape;
  // Two indexes differ first on some axis.
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    Equation equation(0);
    equation.Add(tensor.strides[axis], 1, shape[axis] - 1);
    for (size_t later = axis + 1; later < shape.size(); ++later) {
      equation.Add(tensor.strides[later], 1 - shape[later], shape[later] - 1);
    }
    if (equation.HasSolution()) return true;
  }
  return false;
}

std::vector<const Argument *> InputsToCopy(Rows<ArgumentRow> rows, const Arguments &arguments) {
  if (std::none_of(rows.begin(), rows.end(), [](const ArgumentRow &row) { return row.is_written; })) return {};
  std::vector<Span> spans;
  ForEachTensor(rows, arguments, [&](const ArgumentRow &row, const Argument &tensor) {
    if (row.is_written && RepeatsAnElement(tensor)) {
      Refuse(row, "some of its elements are one, as after a broadcast. Write to a contiguous copy");
    }
    if (tensor.size() != 0) spans.push_back(SpanOf(row, tensor));
  });
  // In this order each is compared with its neighbours only, however long the sequences are.
  std::sort(spans.begin(), spans.end(),
            [](const Span &a, const Span &b) { return std::pair(a.owner, a.begin) < std::pair(b.owner, b.begin); });
  std::vector<const Argument *> inputs;
  for (auto one = spans.begin(); one != spans.end(); ++one) {
    for (auto other = one + 1; other != spans.end() && other->owner == one->owner && other->begin < one->end; ++other) {
      if (!(one->row->is_written || other->row->is_written) || !ShareAnElement(*one->tensor, *other->tensor)) continue;
      if (one->row == other->row) Refuse(*one->row, "two of its tensors share an element");
      if (one->row->is_written && other->row->is_written) {
        const auto [earlier, later] = std::minmax(one->row, other->row);
        Refuse(*earlier, std::string("it shares an element with '") + later->name + "', which is written too");
      }
      inputs.push_back(one->row->is_written ? other->tensor : one->tensor);
    }
  }
  return inputs;
}

}  // namespace opgen::internal
