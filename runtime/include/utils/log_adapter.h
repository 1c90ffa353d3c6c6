#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "mindapi/base/type_id.h"

#pragma GCC visibility push(default)
namespace mindspore {

// Collects a message. It stands in for std::ostringstream, whose header every op would pay for.
class LogStream {
 public:
  LogStream &operator<<(const char *text);
  LogStream &operator<<(const std::string &text);
  LogStream &operator<<(char character);
  LogStream &operator<<(TypeId type);
  LogStream &operator<<(const std::vector<int64_t> &values);

  template <typename T, typename = std::enable_if_t<std::is_arithmetic_v<T>>>
  LogStream &operator<<(T number) {
    return *this << std::to_string(number);
  }

  const std::string &str() const { return text_; }

 private:
  std::string text_;
};

// `^` binds more loosely than `<<`, so a sink receives the finished message.
namespace log_sink {

struct Throw {
  [[noreturn]] void operator^(const LogStream &message) const;
};

struct Print {
  void operator^(const LogStream &message) const;
};

struct Discard {
  void operator^(const LogStream &) const {}
};

}  // namespace log_sink
}  // namespace mindspore
#pragma GCC visibility pop

// EXCEPTION throws std::runtime_error; ERROR and WARNING go to standard error.
#define MS_LOG(level) MS_LOG_##level ^ ::mindspore::LogStream()
#define MS_LOG_EXCEPTION ::mindspore::log_sink::Throw()
#define MS_LOG_ERROR ::mindspore::log_sink::Print()
#define MS_LOG_WARNING ::mindspore::log_sink::Print()
#define MS_LOG_INFO true ? void() : ::mindspore::log_sink::Discard()
#define MS_LOG_DEBUG MS_LOG_INFO

#define MS_EXCEPTION_IF_NULL(pointer)                                \
  do {                                                               \
    if ((pointer) == nullptr) {                                      \
      MS_LOG(EXCEPTION) << "'" #pointer "' is null in " << __func__; \
    }                                                                \
  } while (false)
