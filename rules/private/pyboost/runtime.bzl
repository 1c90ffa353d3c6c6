"""A runtime: the C++ library that generated PyBoost code compiles against. It names its release."""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load(":layout.bzl", "DEFAULT_RELEASE", "RELEASES")

visibility("public")  # The BUILD file of a mindspore_source_tree loads this one.

RuntimeInfo = provider(
    doc = "What the rules need to know of a runtime, beyond its CcInfo.",
    fields = {
        "heavy_headers": "What is worth precompiling: lists of headers, by the name of a layer or backend.",
        "is_source_tree": "Whether its headers include generated ones.",
        "python_internals": "File or None: the module through which a package reaches the framework's private names.",
        "release": "From RELEASES.",
        "requires": "What a wheel requires beside the framework.",
        "shards": "The default number of translation units for a layer.",
        "support": "list of Target: what generated code needs beside the runtime.",
        "uses": "The ops that the runtime's own sources call.",
        "wheel_index": "File or None: the ops that it has already.",
    },
)

_EMBEDDED = RuntimeInfo(release = DEFAULT_RELEASE, heavy_headers = {}, is_source_tree = False, python_internals = None, requires = [], shards = 0, support = [], uses = [], wheel_index = None)

def runtime_of(target):
    """Describes a runtime. A plain cc_library is taken to be like the embedded one.

    Args:
      target: A rule's `runtime`.

    Returns:
      A RuntimeInfo.
    """
    return target[RuntimeInfo] if RuntimeInfo in target else _EMBEDDED

def _pyboost_runtime_impl(ctx):
    return [
        DefaultInfo(runfiles = ctx.attr.library[DefaultInfo].default_runfiles),
        ctx.attr.library[CcInfo],
        RuntimeInfo(
            release = RELEASES[ctx.attr.release],
            heavy_headers = ctx.attr.heavy_headers,
            is_source_tree = ctx.attr.is_source_tree,
            python_internals = ctx.file.python_internals,
            requires = ctx.attr.requires,
            shards = ctx.attr.shards,
            support = ctx.attr.support,
            uses = ctx.attr.uses,
            wheel_index = ctx.file.wheel_index,
        ),
    ]

pyboost_runtime = rule(
    _pyboost_runtime_impl,
    doc = "Stands for `library`, and adds a RuntimeInfo.",
    attrs = {
        "heavy_headers": attr.string_list_dict(),
        "is_source_tree": attr.bool(),
        "library": attr.label(providers = [CcInfo], mandatory = True),
        "python_internals": attr.label(allow_single_file = [".py"]),
        "release": attr.string(values = RELEASES.keys(), mandatory = True),
        "requires": attr.string_list(),
        "shards": attr.int(),
        "support": attr.label_list(providers = [CcInfo]),
        "uses": attr.string_list(),
        "wheel_index": attr.label(allow_single_file = True),
    },
    provides = [CcInfo],
)
