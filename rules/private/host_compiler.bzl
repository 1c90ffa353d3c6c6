"""Fingerprints the host's C++ compiler.

Bazel keys a compile on the compiler's path, so two machines with different compilers at /usr/bin/gcc would
share objects. A define that holds the fingerprint keeps them apart.

The digest of the system headers is apart from that. Only precompiled headers have it in their key: machines that
differ in a header which no op reads should still share compiles.
"""

load(":host.bzl", "execute", "first_on_path")
load(":system_headers.bzl", "system_headers")

visibility("//...")

_BUILD = """\
load("@rules_cc//cc:cc_library.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(name = "fingerprint", defines = ["OPGEN_COMPILER_FINGERPRINT={}"])

cc_library(name = "nothing")

exports_files(["system_headers.txt"])
"""

def _host_compiler_impl(rctx):
    named = rctx.getenv("CC")
    compiler = rctx.path(named) if named and "/" in named else first_on_path(rctx, [named or "gcc", "cc", "clang"])
    rctx.file("BUILD.bazel", _BUILD.format(_fingerprint(rctx, compiler) if compiler else "none"))
    rctx.file("system_headers.txt", _digest(rctx, system_headers(rctx, compiler) if compiler else []))

def _digest(rctx, files):
    """Of their bytes, wherever they are. The repository is made again when one changes."""
    for file in files:
        rctx.watch(file)
    return _digest_of_text(rctx, "\n".join([line.split(" ")[0] for line in _sums(rctx, files)]))

def _digest_of_text(rctx, text):
    rctx.file("text", text)
    return _sums(rctx, ["text"])[0][:32]

def _sums(rctx, files):
    program = ["sha256sum"] if rctx.which("sha256sum") else ["shasum", "-a", "256"]
    return execute(rctx, program + files).splitlines() if files else []

def _fingerprint(rctx, compiler):
    # The driver is only a front: GCC compiles in cc1plus, and either may assemble with `as`.
    programs = [compiler]
    for name in ["cc1plus", "as"]:
        path = rctx.execute([compiler, "-print-prog-name=" + name]).stdout.strip()
        program = rctx.path(path) if "/" in path else rctx.which(name)
        if program and program.exists:
            programs.append(program)

    # The predefined macros tell the target, and the versions of the C and C++ libraries.
    rctx.file("probe.cc", "#include <cstddef>\n#include <cstdlib>\n")
    macros = rctx.execute([compiler, "-xc++", "-dM", "-E", "probe.cc"]).stdout
    return _digest_of_text(rctx, "\n".join([_digest(rctx, programs)] + sorted(macros.splitlines())))

host_compiler_repository = repository_rule(_host_compiler_impl, local = True, configure = True)
