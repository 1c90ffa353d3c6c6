// opgen/kernel.h with no runtime behind it.
#undef NDEBUG
#include <cassert>
#include <cmath>

#include "kernel/call.h"

namespace {

using opgen::AtMost, opgen::BFloat16, opgen::DType, opgen::Float16, opgen::Output, opgen::Shape;

// Every finite value, by the format's definition, and the floats on both sides of each tie.
template <typename Half>
void CheckConversions(int fraction_bits, int bias) {
  const int infinity = (2 * bias + 1) << fraction_bits, one = 1 << fraction_bits;
  const auto value_of = [&](int bits) {
    const int exponent = bits / one;
    return std::ldexp(bits % one + (exponent ? one : 0), (exponent ? exponent : 1) - bias - fraction_bits);
  };
  for (int bits = 0; bits < infinity; ++bits) {
    const float value = value_of(bits), tie = (value_of(bits) + value_of(bits + 1)) / 2;
    assert(Half::FromBits(bits) == value && Half::FromBits(bits | 0x8000) == -value);
    assert(Half(value).bits == bits && Half(-value).bits == (bits | 0x8000));
    assert(Half(std::nextafter(tie, 0.0f)).bits == bits);
    assert(Half(tie).bits == bits + bits % 2);
    assert(Half(std::nextafter(tie, INFINITY)).bits == bits + 1);
    assert(Half(tie * (1 + 1e-12)).bits == bits + 1 && Half(-tie * (1 - 1e-12)).bits == (bits | 0x8000));
  }
  assert(Half(INFINITY).bits == infinity && Half::FromBits(infinity) == INFINITY && Half(3.4e38f).bits == infinity);
  assert(std::isnan(float{Half(NAN)}) && std::isnan(float{Half::FromBits(infinity + 1)}));
}

void CheckSpellings() {
  static_assert(sizeof(Float16) == 2 && std::is_trivial_v<Float16>);
  Float16 half{};
  assert(half.bits == 0);
  half = {1};
  const BFloat16 sum = {2};
  assert(half.bits == 0x3c00 && Float16{1} == 1 && sum == 2 && Float16{half} == 1 && Float16{1.5f} == 1.5f &&
         static_cast<Float16>(3) == 3);
  half = half * 2 + 0.5;
  half += half;
  assert(half == 5 && BFloat16(half) == 5);
}

template <typename Body>
bool Throws(Body body) {
  try {
    body();
  } catch (const std::exception &) {
    return true;
  }
  return false;
}

void CheckShrinking() {
  using opgen::internal::Get, opgen::internal::OutputFor;
  const auto bounded = OutputFor(DType::kInt64, Shape{AtMost(5), 2}), fixed = OutputFor(DType::kInt64, {5});
  const auto out = Get<Output>(bounded);
  assert(out.shape == (Shape{5, 2}));
  for (const Shape &wrong : {Shape{6, 2}, Shape{3, 1}, Shape{-1, 2}, Shape{3}}) {
    assert(Throws([&] { out.Shrink(wrong); }));
  }
  out.Shrink({0, 2});
  assert(bounded.shape == (Shape{0, 2}));
  assert(Throws([&] { Get<Output>(fixed).Shrink({4}); }));
  assert(Throws([] { OutputFor(DType::kInt64, Shape{AtMost(-1)}); }));
}

void CheckParallelForWithoutThreads() {
  int64_t items = 0;
  for (int64_t count : {0, 1, 100}) opgen::ParallelFor(count, 8, [&](int64_t from, int64_t to) { items += to - from; });
  assert(items == 101);
}

}  // namespace

int main() {
  CheckConversions<Float16>(10, 15);
  CheckConversions<BFloat16>(7, 127);
  CheckSpellings();
  CheckShrinking();
  CheckParallelForWithoutThreads();
}
