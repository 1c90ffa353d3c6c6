"""Precompiled headers, which Bazel lacks.

A header is precompiled by an ordinary action, with the flags of the compiles that use it. They name it with
`-include`, and both g++ and clang then look for the precompiled form beside it. That form is one more input, so
sandboxes and remote executors have it, and a checkout whose compiles all hit a cache never downloads it.

As an input it is in the key of each compile. Clang's is the same bytes every time. That of g++ is a dump of its
memory, addresses and all, so a checkout that made its own would share no compile with any other. It is therefore
made only on request.
"""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load(":cc.bzl", "CC_ATTRS", "CC_TOOLCHAINS", "cc_settings", "unit_context")
load(":cc_command.bzl", "run_compiler")
load(":flags.bzl", "FlagInfo")

visibility("//...")

PrecompiledInfo = provider("What a `precompiled_header` made.", fields = {"header": "From `precompile`."})

PRECOMPILING_ATTRS = {
    "_linux": attr.label(default = "@platforms//os:linux"),
    "_precompiled_headers": attr.label(default = "//rules:precompiled_headers"),
    "_system_headers": attr.label(default = "@opgen_host_compiler//:system_headers.txt", allow_single_file = True),
}

def _frontend(*flags):
    return [word for flag in flags for word in ("-Xclang", flag)]

_COMPILERS = {
    # Clang would store absolute paths and times. The first differ in each sandbox, and Bazel refuses them in a .d file.
    "clang": struct(
        extension = "pch",
        feature = None,
        make = _frontend("-fpch-instantiate-templates", "-fno-pch-timestamp", "-relocatable-pch", "-isysroot", "/proc/self/cwd/"),
        use = _frontend("-isysroot", "."),
        # It inlines all of a file's static initialisers into this function, which runs once.
        plain_initialisers = [word for name in ("noinline", "optnone") for word in ("-mllvm", "-force-attribute=_GLOBAL__sub_I_{}:" + name)],
    ),
    "gcc": struct(extension = "gch", feature = "gcc_precompiled_headers", make = [], use = [], plain_initialisers = []),
}

def _flags(settings):
    return settings.toolchain_flags + settings.copts

def _compiler(ctx, settings):
    """Gives how to precompile here, or None if it is turned off or would not be safe."""
    is_wanted = ctx.attr._precompiled_headers[FlagInfo].value and "precompiled_headers" not in ctx.disabled_features
    is_linux = ctx.target_platform_has_constraint(ctx.attr._linux[platform_common.ConstraintValueInfo])  # For /proc.
    is_first = not any([flag.startswith(("-include", "--include", "-imacros")) for flag in _flags(settings)])
    return _COMPILERS.get(settings.tools["cc_toolchain"].compiler) if is_wanted and is_linux and is_first else None

def _precompiles(ctx, compiler):
    return compiler and (not compiler.feature or compiler.feature in ctx.features)

def precompile(ctx, settings, name, text, contexts, *, copts = [], is_heavy = False):
    """Declares a precompiled header, for `compile_unit`.

    Args:
      ctx: The context of a rule with CC_ATTRS and PRECOMPILING_ATTRS.
      settings: From `cc_settings`.
      name: Unique within the target.
      text: Of the header.
      contexts: CcCompilationContexts with all that it includes.
      copts: Options that the units have after the target's own.
      is_heavy: Whether it has so many static initialisers that optimising them is a waste. Its text saves on those,
        so g++ includes it even where it does not precompile it.

    Returns:
      A struct, or None if the units should compile without.
    """
    compiler = _compiler(ctx, settings)
    if not (compiler if is_heavy else _precompiles(ctx, compiler)):
        return None
    context = unit_context(settings, contexts)

    # It holds the text of system headers, which Bazel does not track. A toolchain without a fingerprint declares its own.
    system_headers = [ctx.file._system_headers] if ctx.attr._compiler_fingerprint[CcInfo].compilation_context.defines else []
    variants = {}
    for pic in settings.pic_variants:
        path = "{}.opgen/{}{}.precompiled.h".format(ctx.label.name, name, ".pic" if pic else "")
        header = ctx.actions.declare_file(path)
        ctx.actions.write(header, text)
        outputs = [ctx.actions.declare_file(path + "." + compiler.extension)] if _precompiles(ctx, compiler) else []
        if outputs:
            run_compiler(
                settings,
                header,
                outputs,
                context = context,
                inputs = system_headers,
                flags = settings.copts + copts + compiler.make + ["-xc++-header"],
                use_pic = pic,
                mnemonic = "OpgenPrecompile",
                progress_message = "Precompiling %{output}",
            )
        variants[pic] = struct(files = [header] + outputs, flags = ["-include", header.path] + compiler.use)

    # LLVM allows no function to be both unoptimised and optimised for size.
    level = ([flag for flag in _flags(settings) + copts if flag.startswith("-O")] or ["-O0"])[-1]
    return struct(
        made_with = _flags(settings),
        defines = sorted(context.defines.to_list()),
        variants = variants,
        flags_by_basename = compiler.plain_initialisers if is_heavy and level not in ["-O0", "-Os", "-Oz"] else [],
    )

def find_precompiled(ctx, settings, info):
    """Takes another target's precompiled header, if that was made with the flags of this one.

    Args:
      ctx: The context of a rule with PRECOMPILING_ATTRS.
      settings: From `cc_settings`.
      info: A PrecompiledInfo.

    Returns:
      As `precompile`.
    """
    return info.header if info.header and _precompiles(ctx, _compiler(ctx, settings)) and info.header.made_with == _flags(settings) else None

def _precompiled_header_impl(ctx):
    contexts = [ctx.attr.library[CcInfo].compilation_context]
    return [PrecompiledInfo(header = precompile(ctx, cc_settings(ctx), "header", '#include "%s"\n' % ctx.attr.include, contexts))]

precompiled_header = rule(
    _precompiled_header_impl,
    doc = "Precompiles a library's headers once, for all the targets that add no flag of their own.",
    attrs = CC_ATTRS | PRECOMPILING_ATTRS | {
        "include": attr.string(doc = "The header, as `#include` names it."),
        "library": attr.label(providers = [CcInfo]),
    },
    fragments = ["cpp"],
    toolchains = CC_TOOLCHAINS,
)
