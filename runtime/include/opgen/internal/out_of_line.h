// Not public API.
#pragma once

#include <initializer_list>

#pragma GCC visibility push(default)
namespace opgen::internal {

// A standard container that the runtime fills and destroys, so that no op instantiates that code.
template <typename Container>
struct OutOfLine : Container {
  OutOfLine();
  OutOfLine(std::initializer_list<typename Container::value_type> elements);
  OutOfLine(Container elements);  // Implicit, so that this goes wherever a Container went.
  OutOfLine(const OutOfLine &) = default;
  OutOfLine(OutOfLine &&) = default;
  OutOfLine &operator=(const OutOfLine &) = default;
  OutOfLine &operator=(OutOfLine &&) = default;
  ~OutOfLine();
};

}  // namespace opgen::internal
#pragma GCC visibility pop
