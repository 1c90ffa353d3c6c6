// Whether views share an element, beside a count of their bytes.
#undef NDEBUG
#include "kernel/aliases.h"

#include <cassert>
#include <random>
#include <set>

#include "kernel/strides.h"

namespace {

using namespace opgen;
using namespace opgen::internal;

std::minstd_rand chance(1);

Argument RandomView() {
  Argument view = Argument::Tensor(chance() % 3 ? DType::kFloat32 : DType::kInt16, Dims(chance() % 4));
  for (int64_t &extent : view.shape) {
    extent = chance() % 16 ? 1 + chance() % 4 : 0;
    view.strides.push_back(static_cast<int64_t>(chance() % 16) - 3);
  }
  view.offset = chance() % 24;
  return view;
}

std::set<int64_t> BytesOf(const Argument &view) {
  std::set<int64_t> bytes;
  const int64_t width = ElementSize(view.dtype);
  for (int64_t i = 0; i < view.bytes(); ++i) {
    bytes.insert((view.offset + PlaceOf(i / width, view.shape, view.strides)) * width + i % width);
  }
  return bytes;
}

void CheckRandomViews() {
  int sharing = 0, repeating = 0;
  for (int trial = 0; trial < 10000; ++trial) {
    const Argument left = RandomView(), right = RandomView();
    std::set<int64_t> both = BytesOf(left);
    const size_t left_count = both.size(), right_count = BytesOf(right).size();
    both.merge(BytesOf(right));
    assert(ShareAnElement(left, right) == (both.size() < left_count + right_count));
    assert(RepeatsAnElement(left) == (static_cast<int64_t>(left_count) < left.bytes()));
    sharing += ShareAnElement(left, right), repeating += RepeatsAnElement(left);
  }
  assert(sharing > 1000 && sharing < 9000 && repeating > 500);
}

// It would not end if it visited the elements.
void CheckHugeViews() {
  constexpr int64_t kRows = int64_t{1} << 40;
  Argument keys = Argument::Tensor(DType::kFloat32, {kRows, 128});
  keys.strides = {256, 1};
  Argument values = keys;
  values.offset = 128;
  assert(!ShareAnElement(keys, values) && !RepeatsAnElement(keys));
  values.offset = 127;
  assert(ShareAnElement(keys, values));
}

}  // namespace

int main() {
  CheckRandomViews();
  CheckHugeViews();
}
