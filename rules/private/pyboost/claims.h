// Included ahead of op_register.cc. A claim says where a library has one of its ops from; see claims.bzl.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

// A linker keeps one of the section groups that have one name. So equal claims leave one definition of the symbol,
// and unequal ones leave two, which it reports by the symbol's name.
#ifdef __ELF__
#define OPGEN_CLAIM_IN_LINK(group, complaint)                                    \
  __asm__(".pushsection .rodata.opgen_claim,\"aG\",%progbits," group ",comdat\n" \
          ".globl \"" complaint "\"\n"                                           \
          ".hidden \"" complaint "\"\n"                                          \
          "\"" complaint "\": .byte 0\n"                                         \
          ".popsection");
#else
#define OPGEN_CLAIM_IN_LINK(group, complaint)
#endif

// No link sees the objects of two shared libraries. The loader picks one library's weak symbol for both, though.
#define OPGEN_CLAIM(subject, origin, complaint)                                         \
  OPGEN_CLAIM_IN_LINK("opgen_claim_" #subject "." origin, complaint)                    \
  extern "C" {                                                                          \
  [[gnu::weak, gnu::visibility("default")]] const char *opgen_claim_##subject = origin; \
  }                                                                                     \
  [[maybe_unused]] static const bool holds_##subject = CheckClaim(opgen_claim_##subject, origin, complaint);

[[maybe_unused, gnu::noinline]] static bool CheckClaim(const char *loaded, const char *own, const char *complaint) {
  if (std::strcmp(loaded, own) != 0) {
    std::fprintf(stderr, "opgen: %s\n", complaint);
    std::abort();
  }
  return true;
}
