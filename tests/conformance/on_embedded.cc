// The cases on the embedded runtime's three devices.
#include <fstream>
#include <map>
#include <sstream>

#include "opgen/kernel.h"
#include "ops/op_def.h"
#include "runtime/pynative/op_function/pyboost_grad_functions.h"
#include "tests/cc/check.h"
#include "tests/cc/values.h"
#include "view/view_strides_calculator.h"

namespace opgen::testing {
namespace {

using Words = std::vector<std::string>;

mindspore::TypeId TypeNamed(const std::string &name) {
#define ROW(dtype, type, text, ...) {text, mindspore::kNumberType##dtype},
  return std::map<std::string, mindspore::TypeId>{OPGEN_DTYPES(ROW)}.at(name);
}

Words Split(const std::string &text, char separator) {
  Words words;
  std::istringstream stream(text + separator);
  for (std::string word; std::getline(stream, word, separator);) words.push_back(word);
  return words;
}

std::vector<int64_t> Integers(const std::string &text) {
  std::vector<int64_t> integers;
  for (const std::string &word : text.empty() ? Words() : Split(text, ',')) integers.push_back(std::stoll(word));
  return integers;
}

std::vector<double> Values(const Words &words, size_t first) {
  std::vector<double> values;
  for (size_t i = first; i < words.size(); ++i) values.push_back(std::stod(words[i]));
  return values;
}

std::string ClassOf(const std::string &op) {
  std::string name;
  for (const std::string &word : Split(op, '_')) name += static_cast<char>(std::toupper(word[0])) + word.substr(1);
  return name;
}

class Case {
 public:
  void Read(Words words, const std::string &device) {
    const std::string verb = words[0];
    if (verb == "case") {
      name_ = Joined(words, 1);
    } else if (verb == "let") {
      const std::vector<double> values = after_[words[1]] = Values(words, 3);
      storages_[words[1]] = MakeTensor(TypeNamed(words[2]), {int64_t(values.size())}, {values.begin(), values.end()});
    } else if (verb == "call") {
      class_name_ = ClassOf(words[1]);
      for (auto next = words.cbegin() + 2; next != words.cend();) arguments_.push_back(Argument(next));
    } else if (verb == "gives") {
      outputs_.push_back(words);
    } else if (verb == "leaves") {
      after_.at(words[1]) = Values(words, 2);
    } else if (verb == "raises" || device == "Ascend") {
      error_ = Joined(words, verb == "raises" ? 2 : 3);
    }
  }

  void Check(const std::string &device) const {
    const auto primitive = std::make_shared<mindspore::Primitive>(class_name_);
    const mindspore::AbstractBasePtrList no_abstracts;
    const std::vector<mindspore::InputType> no_mask;
    mindspore::runtime::OpRunnerInfo call{primitive, device, arguments_, no_abstracts, no_mask, nullptr};
    ValuePtrList results;
    std::string thrown;
    try {
      mindspore::runtime::PyBoostOpExecute::GetInstance().Execute(&call, &results);
      Synchronize();
    } catch (const std::runtime_error &error) {
      thrown = error.what();
    }
    const auto mentions = [&](const std::string &text) { return thrown.find(text) != std::string::npos; };
    Expect(error_.empty() ? thrown.empty() : mentions(class_name_) && mentions(error_), "it threw '" + thrown + "'");
    Expect(!error_.empty() || results.size() == outputs_.size(), "another number of outputs");
    for (size_t i = 0; error_.empty() && i < results.size(); ++i) {
      const Tensor found = results[i]->cast<Tensor>();
      const Words &wanted = outputs_[i];
      Expect(found->data_type() == TypeNamed(wanted[1]) &&
                 found->shape() == Integers(wanted[2].substr(1, wanted[2].size() - 2)) &&
                 ReadTensor(found) == Values(wanted, 3),
             "output " + std::to_string(i) + " differs");
    }
    for (const auto &[name, values] : after_) Expect(ReadTensor(storages_.at(name)) == values, name + " differs");
  }

 private:
  static std::string Joined(const Words &words, size_t first) {
    std::string text = words[first];
    for (size_t i = first + 1; i < words.size(); ++i) text += " " + words[i];
    return text;
  }

  void Expect(bool condition, const std::string &fault) const {
    if (!condition) Fail(__FILE__, __LINE__, name_ + ": " + fault);
  }

  ValuePtr Argument(Words::const_iterator &next) const {
    const std::string &word = *next++;
    if (word == "(") {
      ValuePtrList items;
      while (*next != ")") items.push_back(Argument(next));
      ++next;
      return Tuple(items);
    }
    if (word == "None") return kNone;
    if (word == "True" || word == "False") return Bool(word == "True");
    if (word[0] == '\'') return Str(word.c_str() + 1);
    if (word.rfind("dtype.", 0) == 0) return Int(TypeNamed(word.substr(6)));
    const Words parts = Split(word, ':');
    if (storages_.count(parts[0]) == 0)
      return word.find('.') == word.npos ? Int(std::stoll(word)) : Real(std::stod(word));
    const Tensor &storage = storages_.at(parts[0]);
    if (parts.size() == 1) return storage;
    const ShapeVector shape = Integers(parts[1]);
    if (parts.size() == 4) return View(storage, shape, Integers(parts[2]), std::stoul(parts[3]));
    return View(storage, shape, mindspore::ops::GetOriStrides(shape), 0);
  }

  // A caller in C++ picks the box: `number` takes a double, and `float` does not.
  ValuePtr Real(double value) const {
    const auto type = mindspore::ops::GetOpDef(class_name_)->args_.at(arguments_.size()).arg_dtype_;
    return type == mindspore::ops::DT_NUMBER ? mindspore::MakeValue(value) : Float(value);
  }

  std::string name_, class_name_, error_;
  std::map<std::string, Tensor> storages_;
  std::map<std::string, std::vector<double>> after_;
  ValuePtrList arguments_;
  std::vector<Words> outputs_;
};

TEST_ON_EACH_DEVICE(Conformance) {
  std::ifstream file("tests/conformance/cases.txt");
  std::vector<Case> cases;
  for (std::string line; std::getline(file, line);) {
    if (line.rfind("case ", 0) == 0) cases.emplace_back();
    if (!line.empty() && line[0] != '#') cases.back().Read(Split(line, ' '), device);
  }
  CHECK(cases.size() > 40);
  for (const Case &each : cases) each.Check(device);
}

}  // namespace
}  // namespace opgen::testing
