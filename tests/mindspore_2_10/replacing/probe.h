// What the tests add to the classes that replace MindSpore's own.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace probe {

inline void Record(const char *op) {
  if (const char *path = std::getenv("TEST_CALLS")) {
    std::FILE *file = std::fopen(path, "a");
    std::fprintf(file, "%s\n", op);
    std::fclose(file);
  }
}

// True for every other call, so that a class can call itself once with its arguments swapped.
inline bool ShouldSwap() {
  static bool has_swapped = false;
  return std::getenv("TEST_SWAP") != nullptr && (has_swapped = !has_swapped);
}

}  // namespace probe
