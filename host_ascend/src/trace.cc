#include "host_ascend/src/trace.h"

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <limits>
#include <sstream>

#include "host_ascend/src/handles.h"

namespace opgen::host_ascend {
namespace {

class Json {
 public:
  Json() { out_ << std::boolalpha << std::setprecision(std::numeric_limits<double>::max_digits10); }

  std::string Launch(const std::string &kernel, const Values &values) {
    Field("{\"kernel\": ", kernel);
    Field(", \"arguments\": ", values);
    return out_.str() + "}\n";
  }

 private:
  template <typename T>
  void Field(const char *before, const T &value) {
    out_ << before;
    Write(value);
  }

  void Write(std::monostate) { out_ << "null"; }
  void Write(bool value) { out_ << value; }
  void Write(int64_t value) { out_ << value; }
  void Write(const ElementType *type) { out_ << '"' << type->name << '"'; }
  void Write(const Value &value) {
    std::visit([this](const auto &held) { Write(held); }, value);
  }

  // JSON has no such numbers, so they are strings that Python's `float` reads.
  void Write(double value) {
    const char *quote = std::isfinite(value) ? "" : "\"";
    out_ << quote << value << quote;
  }

  void Write(const std::string &text) {
    out_ << '"';
    for (const unsigned char byte : text) {
      if (byte < ' ' || byte == '"' || byte == '\\') {
        out_ << "\\u" << std::hex << std::setw(4) << std::setfill('0') << int{byte} << std::dec;
      } else {
        out_ << byte;
      }
    }
    out_ << '"';
  }

  void Write(const TypedScalar &scalar) {
    Field("{\"dtype\": ", scalar.type);
    out_ << ", \"value\": ";
    std::visit([this](auto number) { Write(number); }, scalar.Plain().value);
    out_ << '}';
  }

  // Storages are numbered within a launch, which shows what shares memory and leaves addresses out.
  void Write(const TensorPtr &tensor) {
    Field("{\"dtype\": ", tensor->type);
    Field(", \"shape\": ", tensor->shape);
    Field(", \"strides\": ", tensor->strides);
    Field(", \"offset\": ", tensor->offset);
    Field(", \"format\": ", int64_t{tensor->format});
    Field(", \"storage\": ", storages_.emplace(tensor->storage, storages_.size()).first->second);
    out_ << '}';
  }

  template <typename T>
  void Write(const std::vector<T> &items) {
    out_ << '[';
    for (size_t i = 0; i < items.size(); ++i) Field(i == 0 ? "" : ", ", static_cast<T>(items[i]));
    out_ << ']';
  }

  std::ostringstream out_;
  std::map<const char *, int64_t> storages_;
};

}  // namespace

void Trace(const char *kernel, const Values &values) {
  const char *path = std::getenv("OPGEN_HOST_ASCEND_TRACE");
  if (path == nullptr || *path == '\0') return;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  std::ofstream file(path, std::ios::app);
  if (!(file << Json().Launch(kernel, values) << std::flush))
    Fail(kernel, std::string("cannot write the trace to ") + path);
}

}  // namespace opgen::host_ascend
