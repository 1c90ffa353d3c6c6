#include "tests/cc/check.h"

#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <vector>

#include "opgen/tensor.h"

namespace opgen::testing {
namespace {

constexpr double kTolerance = 1e-5;

struct Test {
  std::string name;
  std::function<void()> body;
};

std::vector<Test> &Tests() {
  static std::vector<Test> tests;
  return tests;
}

// The runtime throws std::runtime_error, so CheckThrows cannot mistake this for one of its errors.
struct Failure : std::logic_error {
  using std::logic_error::logic_error;
};

bool IsClose(double actual, double expected) {
  return actual == expected || (std::isnan(actual) && std::isnan(expected)) ||
         std::fabs(actual - expected) <= kTolerance;
}

bool Passes(const Test &test) {
  try {
    test.body();
    Synchronize();
    return true;
  } catch (const std::exception &error) {
    std::printf("FAILED %s\n  %s\n", test.name.c_str(), error.what());
    return false;
  }
}

}  // namespace

TestRegistration::TestRegistration(const char *name, void (*body)()) {
  Tests().push_back({name, body});
}

TestRegistration::TestRegistration(const char *name, void (*body)(const std::string &)) {
  for (const std::string device : {"Ascend", "GPU", "CPU"}) {
    Tests().push_back({name + ("/" + device), [=] { body(device); }});
  }
}

void Fail(const char *file, int line, const std::string &message) {
  throw Failure(file + (":" + std::to_string(line)) + ": " + message);
}

void CheckTensor(const char *file, int line, const mindspore::ValuePtr &actual_value,
                 const mindspore::ValuePtr &expected_value) {
  const auto actual = mindspore::GetValue<mindspore::tensor::BaseTensorPtr>(actual_value);
  const auto expected = mindspore::GetValue<mindspore::tensor::BaseTensorPtr>(expected_value);
  const mindspore::TypeId type = expected->data_type();
  if (actual->data_type() != type || actual->shape() != expected->shape()) {
    Fail(file, line, "expected " + expected->ToString() + ", got " + actual->ToString());
  }
  const std::vector<double> got = ReadTensor(actual);
  const std::vector<double> wanted = ReadTensor(expected);
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (!IsClose(got[i], wanted[i])) {
      const auto message = mindspore::LogStream()
                           << "element " << i << " is " << got[i] << ", expected " << wanted[i];
      Fail(file, line, message.str());
    }
  }
  if (type == mindspore::kNumberTypeInt64 &&
      ReadTensor<int64_t>(actual) != ReadTensor<int64_t>(expected)) {
    Fail(file, line, "the elements differ in digits that a double cannot hold");
  }
}

void CheckThrows(const char *file, int line, const std::function<void()> &action,
                 const std::string &fragment) {
  std::string outcome = "nothing was thrown";
  try {
    action();
  } catch (const std::runtime_error &error) {
    if (std::string(error.what()).find(fragment) != std::string::npos) {
      return;
    }
    outcome = std::string("got '") + error.what() + "'";
  }
  Fail(file, line, "expected an error containing '" + fragment + "', but " + outcome);
}

}  // namespace opgen::testing

int main() {
  const auto &tests = opgen::testing::Tests();
  size_t passed = 0;
  for (const auto &test : tests) {
    passed += opgen::testing::Passes(test) ? 1 : 0;
  }
  std::printf("%zu of %zu tests passed\n", passed, tests.size());
  return !tests.empty() && passed == tests.size() ? 0 : 1;
}
