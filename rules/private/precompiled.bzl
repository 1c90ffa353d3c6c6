"""Precompiled headers, which Bazel lacks.

A header is precompiled by an ordinary action, with the flags of the compiles that use it. They name it with
`-include`, and both g++ and clang then look for the precompiled form beside it. That form is one more input, so
sandboxes and remote executors have it, and a checkout whose compiles all hit a cache never downloads it.
"""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load(":cc.bzl", "CC_TOOLCHAINS", "cc_settings", "unit_context")
load(":cc_command.bzl", "run_compiler")
load(":flags.bzl", "FlagInfo")

visibility("//...")

PrecompiledInfo = provider(
    doc = "Precompiled headers that dependents may use in place of their own.",
    fields = {"headers": "list of what `precompile` returns."},
)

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
    ),
    "gcc": struct(extension = "gch", make = [], use = []),
}

# MindSpore's headers define thousands of constants inline, and every object would initialise them all.
# Its own Windows build declares them like this.
_LEAN = """\
#include "mindapi/base/macros.h"
#pragma push_macro("GVAR_DEF")
#undef GVAR_DEF
#define GVAR_DEF(type, name, value) MS_CORE_API extern const type name;
{}#pragma pop_macro("GVAR_DEF")
"""

def header_text(includes, *, lean = False):
    """Gives the text to precompile.

    Args:
      includes: Paths of headers, as `#include` names them.
      lean: Whether MindSpore's constants are only declared. A library or another unit must then define them.

    Returns:
      C++.
    """
    text = "".join(['#include "%s"\n' % path for path in includes])
    return _LEAN.format(text) if lean else text

def _compiler(ctx, settings):
    """Gives how to precompile here, or None if it is turned off or would not be safe."""
    is_wanted = ctx.attr._precompiled_headers[FlagInfo].value and "precompiled_headers" not in ctx.disabled_features
    is_linux = ctx.target_platform_has_constraint(ctx.attr._linux[platform_common.ConstraintValueInfo])  # For /proc.
    is_first = not any([flag.startswith(("-include", "--include", "-imacros")) for flag in settings.toolchain_flags + settings.copts])
    return _COMPILERS.get(settings.tools["cc_toolchain"].compiler) if is_wanted and is_linux and is_first else None

def precompile(ctx, settings, name, text, contexts, *, offered = [], may_build = True, tag = None):
    """Finds or declares a precompiled header for `compile_unit`.

    Args:
      ctx: The context of a rule with PRECOMPILING_ATTRS.
      settings: From `cc_settings`.
      name: Unique within the target.
      text: From `header_text`.
      contexts: CcCompilationContexts with all that it includes.
      offered: Those of other targets. One that was made in the same way is taken.
      may_build: Whether to make one if none is.
      tag: Any value that tells apart different headers behind the same `text`.

    Returns:
      A struct, or None if the units should compile without.
    """
    compiler = _compiler(ctx, settings)
    if not compiler:
        return None
    context = unit_context(settings, contexts)
    defines = sorted(context.defines.to_list())
    recipe = (text, tag, settings.toolchain_flags, settings.copts, settings.local_defines, defines)
    for other in offered:
        if other.recipe == recipe:
            return other
    if not may_build:
        return None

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
            flags = settings.copts + compiler.make + ["-xc++-header"],
            use_pic = pic,
            mnemonic = "OpgenPrecompile",
            progress_message = "Precompiling the headers of %{label}",
        )
        variants[pic] = struct(files = [header, output], flags = ["-include", header.path] + compiler.use)
    return struct(recipe = recipe, defines = defines, context = context, variants = variants)

def _precompiled_header_impl(ctx):
    contexts = [ctx.attr.library[CcInfo].compilation_context]
    header = precompile(ctx, cc_settings(ctx), "header", header_text(ctx.attr.includes), contexts)
    return [PrecompiledInfo(headers = [header] if header else [])]

precompiled_header = rule(
    _precompiled_header_impl,
    doc = "Precompiles a library's headers once, for all the targets that add no flag of their own.",
    attrs = PRECOMPILING_ATTRS | {
        "includes": attr.string_list(),
        "library": attr.label(providers = [CcInfo]),
    },
    fragments = ["cpp"],
    toolchains = CC_TOOLCHAINS,
)
