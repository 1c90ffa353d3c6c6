// What a PyBoost class passes to a kernel whose call the aclnn table states.
#include <cstdio>

#include "kernel/common/pyboost/auto_generate/stated.h"
#include "tests/cc/check.h"
#include "tests/cc/values.h"

extern std::string passed_to_stated;

namespace opgen::testing {
namespace {

using std::nullopt;

template <typename... Args>
bool Passes(const std::string &expected, const Args &...args) {
  Run<op::Stated>("Ascend", Matrix(), args...);
  Synchronize();
  if (passed_to_stated != expected) std::puts(passed_to_stated.c_str());
  return passed_to_stated == expected;
}

TEST(EachValueHasItsStatedType) {
  CHECK(
      Passes("Tensor(int8, [1]); Tensor(float32, [1]); None; double 2.500000; 2.500000; double "
             "4.000000; 4; 7; (7); "
             "(5, 6); 'abc'; 32; (1, 2); (true); 'BSH'; 3; 103; 0; ",
             Floats({1}, {0}), Float(2.5), Int(4), Int(7), Ints({5, 6}), Str("abc")));
}

TEST(NoneIsNullOrWhatTheTableSays) {
  CHECK(
      Passes("Tensor(int8, [1]); Tensor(float32, [2, 3]); None; double 1.000000; 1.000000; double "
             "0.500000; None; -1; "
             "None; None; None; 32; (1, 2); (true); 'BSH'; 3; 3; 0; ",
             nullopt, Float(1), nullopt, nullopt, nullopt, nullopt));
}

TEST(ANumberMustFit) {
  CHECK_THROWS(
      Run<op::Stated>("Ascend", Matrix(), nullopt, Float(1), nullopt, Int(128), nullopt, nullopt),
      "aclnnStated cannot take 128 for axis");
}

}  // namespace
}  // namespace opgen::testing
