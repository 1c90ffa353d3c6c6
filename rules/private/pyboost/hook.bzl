"""pyboost_hook: hand-written sources that belong to one op."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//rules/private:cc.bzl", "expand_options", "output_folder")
load("//rules/private:providers.bzl", "HookInfo")
load(":layout.bzl", "RELEASES", "check_backends")

visibility("//...")

_HEADERS = ["h", "hh", "hpp", "inc"]

def _pyboost_hook_impl(ctx):
    check_backends(ctx.attr.backends, "backends")
    for release in ctx.attr.releases:
        if release not in RELEASES:
            fail("unknown release '{}'; the releases are {}".format(release, ", ".join(RELEASES)), attr = "releases")
    folders = ["/".join([part for part in [ctx.label.workspace_root, ctx.label.package, path] if part]) for path in ctx.attr.includes]
    own = cc_common.create_compilation_context(
        headers = depset(ctx.files.hdrs + [file for file in ctx.files.srcs if file.extension in _HEADERS]),
        includes = depset(folders + [output_folder(ctx, path) for path in ctx.attr.includes] if ctx.files.hdrs else []),
        quote_includes = depset([ctx.label.workspace_root, output_folder(ctx).removesuffix(ctx.label.package).rstrip("/")] if ctx.label.workspace_root else []),
    )
    instrumented = coverage_common.instrumented_files_info(ctx, source_attributes = ["srcs", "hdrs"], dependency_attributes = ["deps"])
    return [instrumented, HookInfo(
        label = ctx.label,
        op = ctx.attr.op,
        backends = ctx.attr.backends,
        releases = ctx.attr.releases,
        uses = ctx.attr.uses,
        srcs = [file for file in ctx.files.srcs if file.extension not in _HEADERS],
        supplies_headers = bool(ctx.files.hdrs),
        copts = expand_options(ctx, "copts"),
        cc_info = cc_common.merge_cc_infos(direct_cc_infos = [CcInfo(compilation_context = own)], cc_infos = [dep[CcInfo] for dep in ctx.attr.deps]),
    )]

pyboost_hook = rule(
    _pyboost_hook_impl,
    doc = """Hand-written C++ for one op: its infer functions, view calculation, kernels or customize functions.

List it in the `hooks` of an `op_library`. Each library or extension that takes the op compiles it, against the
declarations generated from the op's YAML. `opgen explain` prints the functions to write.

```starlark
pyboost_hook(name = "dense_ascend", op = "dense", backends = ["ascend"], srcs = ["dense.cc"], uses = ["add", "matmul"])
```""",
    attrs = {
        "backends": attr.string_list(
            doc = """The backends that it is for. It then sees their customize declarations and the op's classes. With none
it is for all, and sees only the declarations of the infer, kernel and view functions.""",
        ),
        "copts": attr.string_list(doc = "Compiler options for these sources, after the library's."),
        "deps": attr.label_list(doc = "C++ libraries that the sources need.", providers = [CcInfo]),
        "hdrs": attr.label_list(
            doc = "Headers that win over the generated declarations, such as `infer/ops_func_impl/<op>.h`.",
            allow_files = ["." + extension for extension in _HEADERS],
        ),
        "includes": attr.string_list(doc = "The folders of this package that `hdrs` are included from.", default = ["."]),
        "op": attr.string(doc = "The name of the op.", mandatory = True),
        "releases": attr.string_list(doc = "The releases whose own API it uses, of `mindspore-2.4` and `mindspore-2.10`. With none it is for all."),
        "srcs": attr.label_list(
            doc = "C++ sources and private headers. Each source is compiled on its own, never in a shard.",
            allow_files = [".cc", ".cpp", ".cxx"] + ["." + extension for extension in _HEADERS],
        ),
        "uses": attr.string_list(doc = "The other ops that it calls. It sees their headers, and `only` takes them along."),
    },
)
