"""Fingerprints the host's C++ compiler.

Bazel keys a compile on the compiler's path, so two machines with different compilers at /usr/bin/gcc would
share objects. A define that holds the fingerprint keeps them apart.
"""

load(":host.bzl", "execute", "first_on_path")

visibility("//...")

_BUILD = """\
load("@rules_cc//cc:cc_library.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(name = "fingerprint", defines = ["OPGEN_COMPILER_FINGERPRINT={}"])

cc_library(name = "nothing")
"""

def _host_compiler_impl(rctx):
    named = rctx.getenv("CC")
    compiler = rctx.path(named) if named and "/" in named else first_on_path(rctx, [named or "gcc", "cc", "clang"])
    rctx.file("BUILD.bazel", _BUILD.format(_fingerprint(rctx, compiler) if compiler else "none"))

def _fingerprint(rctx, compiler):
    # The driver is only a front: GCC compiles in cc1plus, and either may assemble with `as`.
    programs = [compiler]
    for name in ["cc1plus", "as"]:
        path = rctx.execute([compiler, "-print-prog-name=" + name]).stdout.strip()
        program = rctx.path(path) if "/" in path else rctx.which(name)
        if program and program.exists:
            programs.append(program)
    for program in programs:
        rctx.watch(program)

    # The predefined macros tell the target, and the versions of the C and C++ libraries.
    rctx.file("probe.cc", "#include <cstddef>\n#include <cstdlib>\n")
    macros = rctx.execute([compiler, "-xc++", "-dM", "-E", "probe.cc"]).stdout
    rctx.file("macros.txt", "\n".join(sorted(macros.splitlines())))
    digest = ["sha256sum"] if rctx.which("sha256sum") else ["shasum", "-a", "256"]
    lines = execute(rctx, digest + programs + ["macros.txt"]).splitlines()
    rctx.file("digests.txt", "\n".join([line.split(" ")[0] for line in lines]))
    return execute(rctx, digest + ["digests.txt"])[:32]

host_compiler_repository = repository_rule(_host_compiler_impl, local = True, configure = True)
