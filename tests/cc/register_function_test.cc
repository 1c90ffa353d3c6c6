// The explicit register function, for programs that cannot rely on static initialisers.
#include "kernel/common/pyboost/auto_generate/relu.h"
#include "ops/op_def.h"
#include "ops/pyboost_cpu/op_register.h"
#include "runtime/pynative/op_function/pyboost_grad_functions.h"
#include "tests/cc/check.h"
#include "tests/cc/values.h"

namespace opgen::testing {
namespace {

bool RegisterAndFindRelu() {
  op::RegisterCatalogCpu();
  return op::OpFactory<op::Relu>::Get().IsRegistered("CPU") &&
         mindspore::ops::GetOpDef("Relu") != nullptr &&
         mindspore::runtime::PyBoostOpExecute::GetInstance().IsPyBoostOpRegistered("Relu");
}

// This file comes first in a static link, so the library's own initialisers have not run yet.
const bool kFoundEarly = RegisterAndFindRelu();

TEST(ItNeedsNoInitialiserToHaveRun) { CHECK(kFoundEarly); }

TEST(CallingItAgainIsHarmless) {
  CHECK(RegisterAndFindRelu());
  CHECK_TENSOR(Run<op::Relu>("CPU", Floats({2}, {-1, 1})), Floats({2}, {0, 1}));
}

TEST(ItRegistersOnlyItsOwnBackend) { CHECK_THROWS(Run<op::Relu>("GPU", Matrix()), "GPU"); }

}  // namespace
}  // namespace opgen::testing
