#include <cstdio>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "kernel/ascend/pyboost/auto_generate/stretch.h"
#include "kernel/common/pyboost/auto_generate/stretch_twice.h"
#include "kernel/common/pyboost/auto_generate/tail.h"
#include "kernel/common/pyboost/op_register.h"
#include "op_def/auto_generate/gen_ops_def.h"
#include "op_def/auto_generate/gen_ops_name.h"
#include "op_def/auto_generate/gen_ops_primitive.h"
#include "opgen/tensor.h"
#include "tests/released/pyboost/ascend/op_register.h"
#include "tests/released/pyboost/cpu/op_register.h"

#if !MY_TEMPLATE_MADE_stretch || !defined(SHARED_DEFINE) || defined(LOCAL_DEFINE)
#error The replaced template and `defines` reach a dependent, and `local_defines` do not.
#endif

#define EXPECT(...) failures += (__VA_ARGS__) ? 0 : std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__) > 0

static std::string Read(const std::string &name) {
  std::ifstream file("tests/released/pyboost/" + name);
  return {std::istreambuf_iterator<char>(file), {}};
}

int main() {
  namespace pyboost = mindspore::kernel::pyboost;
  using Values = std::vector<double>;
  int failures = 0;
  pyboost::RegisterReleased();
  pyboost::RegisterTestsReleasedPyboostCpu();

  const auto input = opgen::MakeTensor(mindspore::kNumberTypeFloat32, {3}, {1, 2, 3});
  const auto factor = std::make_shared<mindspore::FP32Imm>(2.0f);
  for (const char *device : {"Ascend", "CPU"}) {
    const auto op = CREATE_PYBOOST_OP(Stretch, device);
    EXPECT(opgen::ReadTensor(op->Call(input, factor)) == Values{3, 5, 7});
  }
  const auto stretch = CREATE_PYBOOST_OP(Stretch, "Ascend");
  const auto twice = CREATE_PYBOOST_OP(StretchTwice, "Ascend");
  const auto tail = CREATE_PYBOOST_OP(Tail, "Ascend");
  EXPECT(opgen::ReadTensor(twice->Call(input, factor)) == Values{7, 11, 15});
  EXPECT(opgen::ReadTensor(tail->Call(input)) == Values{2, 3});
  opgen::Synchronize();
  EXPECT(std::dynamic_pointer_cast<pyboost::StretchAscend>(stretch) != nullptr);
  EXPECT(mindspore::prim::kPrimStretch->name() == mindspore::ops::kNameStretch);
  EXPECT(mindspore::ops::GetOpDef("Stretch") == &mindspore::ops::gStretch);

  EXPECT(Read("op_info.txt") ==
         "more.yaml||more.yaml,more.yaml|more.yaml,stretch_op.yaml|stretch_doc.yaml|stretch_twice,tail|None\n");
  EXPECT(Read("reference.md").find("# Released") != std::string::npos);
  EXPECT(Read("reference.md").find("Multiplies and shifts.") != std::string::npos);
  EXPECT(Read("editors.txt").find("/kernel/cpu/pyboost/auto_generate/stretch.cc\n") != std::string::npos);

  // An output group may gain files.
  const std::string groups = Read("groups.txt");
  std::istringstream expected(Read("groups.expected"));
  EXPECT(!expected.str().empty());
  for (std::string line; std::getline(expected, line);) {
    if (groups.find(line + "\n") == std::string::npos) failures += std::printf("gone: %s\n", line.c_str()) > 0;
  }
  return failures;
}
