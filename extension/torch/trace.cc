// Runs an infer function on PyTorch's symbolic sizes. _support/fakes.py holds them, and is the other half of this.
#include <list>

#include "extension/torch/adapter.h"

namespace opgen::pytorch {
namespace {

// Calls the method `verb` of fakes._Run, and gives false if that raised. An extent is a number, or a term's index.
using Callback = bool (*)(const char *verb, int64_t is_left_term, int64_t left, int64_t is_right_term, int64_t right,
                          int64_t *answer);

class PythonTracer final : public Tracer {
 public:
  explicit PythonTracer(Callback callback) : callback_(callback) {}

  Extent Apply(Operation operation, Extent left, Extent right) override {
    // In the order of Operation.
    constexpr const char *kVerbs[] = {"add", "subtract", "multiply", "divide", "remainder", "at_most"};
    if (operation == Operation::kDivide || operation == Operation::kRemainder) {
      if (right == 0) Compute(operation, 0, 0);  // It throws.
    }
    return Extent(this, Tell(kVerbs[static_cast<size_t>(operation)], left, right));
  }
  bool Holds(Relation relation, Extent left, Extent right) override {
    return Tell(relation == Relation::kEqual ? "is_equal" : "is_less", left, right);
  }
  int64_t Pin(Extent extent) override { return Tell("pin", extent); }
  std::string Describe(Extent extent) override { return BitsAs<const char *>(Tell("describe", extent)); }

  void Report(const TensorSpec &spec) {
    Tell("begin_output", static_cast<int>(spec.dtype));
    for (const Extent &extent : spec.shape) {
      if (extent.tracer() == nullptr) OutputFor(spec.dtype, {extent.term()});  // It refuses a negative one.
      const bool is_bound = extent.tracer() == nullptr && IsBound(extent.term());
      Tell("add_extent", is_bound ? Apply(Operation::kAtMost, Extent(RoomFor(extent.term())), 0) : extent);
    }
  }

 private:
  int64_t Tell(const char *verb, Extent left, Extent right = 0) {
    int64_t answer = 0;
    if (!callback_(verb, left.tracer() != nullptr, left.term(), right.tracer() != nullptr, right.term(), &answer)) {
      throw std::runtime_error("PyTorch cannot follow its infer function");
    }
    return answer;
  }

  Callback callback_;
};

// Reads what fakes._Run.words wrote.
class Reader {
 public:
  Reader(const int64_t *words, Tracer *tracer) : next_(words), tracer_(tracer) {}

  Argument Read() {
    const int64_t tag = *next_++;
    if (tag == 'N') return {};
    const int64_t word = *next_++;
    if (tag == 'b') return Argument::Number({word != 0});
    if (tag == 'i') return Argument::Number({word});
    if (tag == 'f') return Argument::Number({BitsAs<double>(word)});
    if (tag == 's') {
      next_ += word;
      return Argument::Text(std::string(next_ - word, next_));
    }
    if (tag == 'T') return ReadTensor(kDTypes[word].dtype);
    std::vector<Argument> items(word);
    for (Argument &item : items) item = Read();
    return Argument::Sequence(std::move(items));
  }

 private:
  Argument ReadTensor(DType dtype) {
    Shape &shape = shapes_.emplace_back();
    for (int64_t rank = *next_++; rank > 0; --rank, next_ += 2) {
      shape.push_back(next_[0] ? Extent(tracer_, next_[1]) : Extent(next_[1]));
    }
    Argument tensor = Argument::Tensor(dtype, {});
    tensor.traced = &shape;
    return tensor;
  }

  const int64_t *next_;
  Tracer *tracer_;
  std::list<Shape> shapes_;
};

}  // namespace

// Gives null, or the text of an error.
OPGEN_FOR_PYTHON const char *OpgenTrace(const char *op, const int64_t *words, Callback callback) try {
  const OpTable &table = *FindOp(op);
  Naming(table, [&] {
    PythonTracer tracer(callback);
    Reader reader(words, &tracer);
    Arguments arguments = reader.Read().items;
    AdmitEncoded(table, &arguments);
    for (const TensorSpec &spec : table.infer(arguments)) tracer.Report(spec);
  });
  return nullptr;
} catch (const OpError &error) {
  static thread_local std::string text;
  return (text = ForPython(error)).c_str();
}

}  // namespace opgen::pytorch
