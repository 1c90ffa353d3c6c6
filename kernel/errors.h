// Whatever goes wrong in a call reaches the adapter as one exception, which names the op.
#pragma once

#include <stdexcept>
#include <string>

#include "opgen/internal/op_table.h"

namespace opgen::internal {

class OpError : public std::runtime_error {
 public:
  // After Python's TypeError, ValueError and RuntimeError.
  enum class Kind { kType, kValue, kRuntime };

  OpError(Kind kind, const char *op, const std::string &reason)
      : std::runtime_error(std::string("For '") + op + "', " + reason + "."), kind_(kind), reason_(reason) {}

  Kind kind() const { return kind_; }
  const std::string &reason() const { return reason_; }

 private:
  Kind kind_;
  std::string reason_;
};

// Calls `body`, and throws an OpError in place of anything that it throws.
template <typename Body>
auto Naming(const OpTable &table, const Body &body) {
  using Kind = OpError::Kind;
  try {
    return body();
  } catch (const OpError &) {
    throw;
  } catch (const TypeError &error) {
    throw OpError(Kind::kType, table.name, error.what());
  } catch (const std::invalid_argument &error) {
    throw OpError(Kind::kValue, table.name, error.what());
  } catch (const std::exception &error) {
    throw OpError(Kind::kRuntime, table.name, error.what());
  } catch (const char *text) {
    throw OpError(Kind::kRuntime, table.name, text);
  } catch (...) {
    throw OpError(Kind::kRuntime, table.name, "something was thrown that is no std::exception");
  }
}

}  // namespace opgen::internal
