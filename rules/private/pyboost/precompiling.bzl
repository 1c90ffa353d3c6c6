"""Picks the precompiled header of each kind of PyBoost translation unit."""

load("//rules/private:precompiled.bzl", "PRECOMPILING_ATTRS", "PrecompiledInfo", "find_precompiled", "precompile")

visibility("//...")

PYBOOST_PRECOMPILING_ATTRS = PRECOMPILING_ATTRS | {"_embedded_headers": attr.label(default = "//runtime:precompiled")}

_EMBEDDED = [Label("//runtime:headers"), Label("//runtime:host")]

# MindSpore's headers define thousands of constants inline, and every object would initialise them all. Its libraries
# have them, so here they are only declared, as in its own Windows build.
_LEAN = """\
#include "mindapi/base/macros.h"
#pragma push_macro("GVAR_DEF")
#undef GVAR_DEF
#define GVAR_DEF(type, name, value) MS_CORE_API extern const type name;
{}#pragma pop_macro("GVAR_DEF")
"""

# Checkouts of one release differ a little.
_INCLUDE = '#if __has_include("{0}")\n#include "{0}"\n#endif\n'

def for_embedded_runtime(ctx, settings):
    """Finds the one header that all targets on the embedded runtime share. Making one more would seldom pay.

    Args:
      ctx: The context of a rule with PYBOOST_PRECOMPILING_ATTRS and a `runtime`.
      settings: From `cc_settings`.

    Returns:
      A precompiled header, or None if the target has another runtime or flags of its own.
    """
    return find_precompiled(ctx, settings, ctx.attr._embedded_headers[PrecompiledInfo]) if ctx.attr.runtime.label in _EMBEDDED else None

def for_heavy_runtime(ctx, settings, runtime, parts, contexts, *, copts = [], lean = True):
    """Declares the target's own precompiled headers. Bazel makes only those that a compile asks for.

    Args:
      ctx: The context of a rule with PYBOOST_PRECOMPILING_ATTRS.
      settings: From `cc_settings`.
      runtime: A RuntimeInfo.
      parts: Names of layers and backends.
      contexts: What every unit compiles against.
      copts: Options that every unit has.
      lean: Whether another object defines each constant of the headers.

    Returns:
      A dict by part, of those for which the runtime names headers.
    """
    headers = {}
    for part in parts:
        if part in runtime.heavy_headers:
            text = "".join([_INCLUDE.format(path) for path in runtime.heavy_headers[part]])
            headers[part] = precompile(ctx, settings, part, _LEAN.format(text) if lean else text, contexts, copts = copts, is_heavy = True)
    return headers
