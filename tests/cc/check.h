// A small test harness. It supplies main(), which runs every TEST of the binary.
#pragma once

#include <functional>
#include <string>

#include "ir/value.h"

namespace opgen::testing {

struct TestRegistration {
  TestRegistration(const char *name, void (*body)());
  // Runs `body` once for each device.
  TestRegistration(const char *name, void (*body)(const std::string &device));
};

// Ends the current test.
[[noreturn]] void Fail(const char *file, int line, const std::string &message);

void CheckTensor(const char *file, int line, const mindspore::ValuePtr &actual,
                 const mindspore::ValuePtr &expected);
void CheckThrows(const char *file, int line, const std::function<void()> &action,
                 const std::string &fragment);

}  // namespace opgen::testing

#define TEST(name)                                                     \
  void name();                                                         \
  const ::opgen::testing::TestRegistration k##name##Test(#name, name); \
  void name()

#define TEST_ON_EACH_DEVICE(name)                                      \
  void name(const std::string &device);                                \
  const ::opgen::testing::TestRegistration k##name##Test(#name, name); \
  void name(const std::string &device)

#define CHECK(condition) \
  ((condition) ? void() : ::opgen::testing::Fail(__FILE__, __LINE__, "false: " #condition))

// The same type and shape, and the same elements: exactly for integers, to 1e-5 for floats.
#define CHECK_TENSOR(actual, expected) \
  ::opgen::testing::CheckTensor(__FILE__, __LINE__, actual, expected)

// `expression` throws, with a message that contains `fragment`.
#define CHECK_THROWS(expression, fragment) \
  ::opgen::testing::CheckThrows(__FILE__, __LINE__, [&] { expression; }, fragment)
