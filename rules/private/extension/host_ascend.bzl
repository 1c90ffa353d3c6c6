"""A Python whose framework finds the stand-in for CANN, and a package's own aclnn kernels among them."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//rules/private:cc.bzl", "CC_ATTRS", "CC_TOOLCHAINS", "cc_settings", "compile_unit")
load("//rules/private/pyboost:aggregate.bzl", "read_all_ops")

visibility("//...")

AclnnEntriesInfo = provider(
    "The aclnn entry points of a package's ops.",
    fields = {"source": "A generated C++ file, or None if the package has no Ascend code."},
)

# What MindSpore's plugin or torch_npu links to or opens.
_CANN_LIBRARIES = [
    "acl_dvpp_mpi",
    "acl_dvpp_op",
    "acl_op_compiler",
    "acl_tdt_channel",
    "aoe_executor",
    "ascend_hal",
    "ascendcl",
    "c_sec",
    "cann_kb",
    "compress",
    "error_manager",
    "ge_runner",
    "graph",
    "hccl",
    "host_cpu_engine",
    "msprofiler",
    "nnopbase",
    "opapi",
    "opskernel",
    "platform",
    "runtime",
    "slice",
]

def _if_ascend(classes):
    """So that no other extension fetches CANN's headers."""
    return Label("//extension/mindspore/ascend") if "ascend" in classes else None

# What mindspore_extension needs for `ascend_soname` and `aclnn_entries`, and for its Ascend library.
ASCEND_ATTRS = {
    "_ascend": attr.label(default = _if_ascend, providers = [CcInfo]),
    "_entries_template": attr.label(default = "//templates:host-ascend"),
    "_without_cann": attr.label(default = "//extension/mindspore/ascend:without_cann.lds", allow_single_file = True),
}

def ascend_soname(ctx):
    """Gives the name by which the stand-in finds a package's Ascend library among those that are loaded.

    Args:
      ctx: The context of a mindspore_extension.

    Returns:
      A string.
    """
    return "libopgen_ascend_{}.so".format(ctx.label.name)

def aclnn_entries(ctx, selection, flags):
    """Declares the source of the entry points that a package's ops have on the stand-in.

    Args:
      ctx: The context of a mindspore_extension.
      selection: From `select_ops`.
      flags: `--prefix` and `--replaces`.

    Returns:
      An AclnnEntriesInfo.
    """
    if not ctx.attr._ascend:
        return AclnnEntriesInfo(source = None)
    source = ctx.actions.declare_file(ctx.label.name + ".opgen/aclnn_entries.cc")
    templates = ctx.attr._entries_template[DefaultInfo].files
    read_all_ops(
        ctx,
        selection,
        selection.release.actions + ":ACLNN_ENTRIES",
        flags = flags + ["--library=" + ascend_soname(ctx)],
        templates = struct(built_in = templates, overrides = depset(), all = templates),
        inputs = [("aclnn", op_file.slice) for library in selection.libraries for op_file in library.op_files],
        outputs = [source],
        mnemonic = "OpgenAclnnEntries",
        progress_message = "Generating the aclnn entry points of %{label}",
    )
    return AclnnEntriesInfo(source = source)

def _entry_library(ctx, source):
    settings = cc_settings(ctx)
    objects = compile_unit(settings, ctx.label.name, source, [ctx.attr._entry[CcInfo].compilation_context], ["-fPIC"])
    linked = cc_common.link(
        name = ctx.label.name + ".opgen/entries",
        output_type = "dynamic_library",
        compilation_outputs = objects,
        additional_inputs = [ctx.file.stand_in],
        user_link_flags = [ctx.file.stand_in.path],
        **settings.tools
    ).library_to_link
    return linked.resolved_symlink_dynamic_library or linked.dynamic_library

def _home(ctx):
    """Lays out what $ASCEND_HOME_PATH names."""
    links = {"lib64/" + ctx.file.stand_in.basename: ctx.file.stand_in}
    links |= {"lib64/lib{}.so".format(name): ctx.file.alias for name in _CANN_LIBRARIES}
    links["opp/built-in/op_impl/ai_core/tbe/te.py"] = ctx.file._te
    if AclnnEntriesInfo in ctx.attr.python:
        source = ctx.attr.python[AclnnEntriesInfo].source
        if not source:
            fail("{} has no Ascend code. Give it `classes = [\"ascend\"]`.".format(ctx.attr.python.label))
        links["package/op_api/lib/libcust_opapi.so"] = _entry_library(ctx, source)

    folder = ctx.label.name + ".cann/"
    files = [ctx.actions.declare_file(folder + part + "/version.info") for part in ["compiler", "runtime"]]
    for version in files:
        ctx.actions.write(version, "Version=8.5\n")
    for path, target in links.items():
        files.append(ctx.actions.declare_file(folder + path))
        ctx.actions.symlink(output = files[-1], target_file = target)
    return struct(path = files[0].short_path.removesuffix("/compiler/version.info"), files = files)

def _host_ascend_python_impl(ctx):
    home = _home(ctx)
    launcher = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.expand_template(
        template = ctx.file._launcher,
        output = launcher,
        substitutions = {"%home%": home.path, "%python%": ctx.executable.python.short_path, "%workspace%": ctx.workspace_name},
        is_executable = True,
    )
    runfiles = ctx.runfiles(home.files + [ctx.executable.python]).merge(ctx.attr.python[DefaultInfo].default_runfiles)
    return [DefaultInfo(executable = launcher, runfiles = runfiles)]

host_ascend_python = rule(
    _host_ascend_python_impl,
    doc = "Runs `python` over the stand-in for CANN.",
    attrs = CC_ATTRS | {
        "alias": attr.label(doc = "What brings in `stand_in` under CANN's names.", default = "//host_ascend:libalias.so", allow_single_file = True),
        "python": attr.label(
            doc = "An extension, or another program that starts its framework's Python.",
            allow_files = True,
            executable = True,
            cfg = "target",
            mandatory = True,
        ),
        "stand_in": attr.label(doc = "The one for the framework.", default = "//host_ascend:libopgen_host_ascend.so", allow_single_file = True),
        "_entry": attr.label(default = "//host_ascend:entry", providers = [CcInfo]),
        "_launcher": attr.label(default = "//host_ascend:launcher.sh", allow_single_file = True),
        "_te": attr.label(default = "//host_ascend:te.py", allow_single_file = True),
    },
    executable = True,
    fragments = ["cpp"],
    toolchains = CC_TOOLCHAINS,
)
