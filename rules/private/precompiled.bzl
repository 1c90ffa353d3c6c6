"""Precompiled headers, which Bazel lacks.

A header is precompiled by an ordinary action, with the flags of the compiles that use it. They name it with
`-include`, and both g++ and clang then look for the precompiled form beside it. That form is one more input, so
sandboxes and remote executors have it, and a checkout whose compiles all hit a cache never downloads it.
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
}

def _frontend(*flags):
    return [word for flag in flags for word in ("-Xclang", flag)]

_COMPILERS = {
    # Clang would store absolute paths and times. The first differ in each sandbox, and Bazel refuses them in a .d file.
    "clang": struct(
        extension = "pch",
        make = _frontend("-fpch-instantiate-templates", "-fno-pch-timestamp", "-relocatable-pch", "-isysroot", "/proc/self/cwd/"),
        use = _frontend("-isysroot", "."),
        # It inlines all of a file's static initialisers into this function, which runs once.
        plain_initialisers = [word for name in ("noinline", "optnone") for word in ("-mllvm", "-force-attribute=_GLOBAL__sub_I_{}:" + name)],
    ),
    "gcc": struct(extension = "gch", make = [], use = [], plain_initialisers = []),
}

def _flags(settings):
    return settings.toolchain_flags + settings.copts

def _compiler(ctx, settings):
    """Gives how to precompile here, or None if it is turned off or would not be safe."""
    is_wanted = ctx.attr._precompiled_headers[FlagInfo].value and "precompiled_headers" not in ctx.disabled_features
    is_linux = ctx.target_platform_has_constraint(ctx.attr._linux[platform_common.ConstraintValueInfo])  # For /proc.
    is_first = not any([flag.startswith(("-include", "--include", "-imacros")) for flag in _flags(settings)])
    return _COMPILERS.get(settings.tools["cc_toolchain"].compiler) if is_wanted and is_linux and is_first else None

def precompile(ctx, settings, name, text, contexts, *, copts = [], is_heavy = False):
    """Declares a precompiled header, for `compile_unit`.

    Args:
      ctx: The context of a rule with PRECOMPILING_ATTRS.
      settings: From `cc_settings`.
      name: Unique within the target.
      text: Of the header.
      contexts: CcCompilationContexts with all that it includes.
      copts: Options that the units have after the target's own.
      is_heavy: Whether it has so many static initialisers that optimising them is a waste.

    Returns:
      A struct, or None if the units should compile without.
    """
    compiler = _compiler(ctx, settings)
    if not compiler:
        return None
    context = unit_context(settings, contexts)
    variants = {}
    for pic in settings.pic_variants:
        path = "{}.opgen/{}{}.precompiled.h".format(ctx.label.name, name, ".pic" if pic else "")
        header, output = ctx.actions.declare_file(path), ctx.actions.declare_file(path + "." + compiler.extension)
        ctx.actions.write(header, text)
        run_compiler(
            settings,
            header,
            [output],
            context = context,
            flags = settings.copts + copts + compiler.make + ["-xc++-header"],
            use_pic = pic,
            mnemonic = "OpgenPrecompile",
            progress_message = "Precompiling %{output}",
        )
        variants[pic] = struct(files = [header, output], flags = ["-include", header.path] + compiler.use)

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
    return info.header if info.header and _compiler(ctx, settings) and info.header.made_with == _flags(settings) else None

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
