"""op_library: carries op files, and reads them once for what every generator needs to know."""

load(":actions.bzl", "DIAGNOSTIC_ATTRS", "OPGEN_TOOLCHAIN", "TOOL_ATTRS", "add_diagnostic_flags", "opgen_args", "run_opgen")
load(":nearby.bzl", "ACLNN_TABLES", "NEARBY_ATTRS", "nearby_tables")
load(":providers.bzl", "HookInfo", "LibrariesInfo", "LibraryInfo", "OpInfo")

visibility("//...")

# After an edit Bazel checks every action that the split action feeds, which takes most of the time. So a large
# library is read in parts. One of MindSpore's size stays whole, and so gets all its `op_names` in one message.
_MAX_WHOLE = 1024
_PART_SIZE = 256

def _declared_ops(src, op_names):
    """Analysis cannot read a file, so its name stands for its op unless `op_names` says otherwise."""
    parts = src.short_path.split("/")
    for start in range(len(parts) if op_names else 0):
        key = "/".join(parts[start:])
        if key in op_names:
            return op_names[key]
    return [src.basename.removesuffix("." + src.extension).removesuffix("_op")]

def _split(ctx, prefix, srcs, docs, tables, taken, is_part):
    """Declares an action that reads these files. What it writes for an op changes only with that op."""
    folder = ctx.label.name + ".opgen/"
    names = ctx.actions.declare_file(folder + prefix + "names.json")
    places = ctx.actions.declare_file(folder + prefix + "places.json")

    args = opgen_args(ctx, "mindspore.actions:SPLIT")
    add_diagnostic_flags(args, ctx.attr)
    args.add("--is_part" if is_part else "--nois_part")
    args.add_all(["--custom_op_builder"] if ctx.attr.custom_op_builder else [])
    args.add(names, format = "--names=%s")
    args.add(places, format = "--places=%s")
    args.add_all(ctx.files.aclnn_config, format_each = "--aclnn_config=%s")
    args.add_all(ctx.files.aclnn_headers, format_each = "--aclnn_headers=%s")
    args.add_all(ctx.files._cann_headers or [""], format_each = "--cann_headers=%s")
    args.add_all(tables.listed, format_each = "--listed=%s")
    args.add_all(tables.nearby, format_each = "--nearby=%s")
    args.add_all(docs, format_each = "--doc=%s")
    args.add("--")

    op_files = []
    for src in srcs:
        declared = _declared_ops(src, ctx.attr.op_names)

        # An op that is defined again gets no second set of outputs. Validation compares the two.
        owned = tuple([name for name in declared if name not in taken])
        taken.update([(name, True) for name in owned])
        slice = ctx.actions.declare_file("{}aclnn/{}.json".format(folder, owned[0])) if owned else None
        args.add(src).add("=" + ",".join(declared)).add(slice or "-")
        if owned:
            op_files.append(struct(src = src, ops = owned, slice = slice))

    run_opgen(
        ctx,
        mnemonic = "OpgenSplit",
        progress_message = "Reading the ops of %{label}",
        args = args,
        inputs = srcs + docs + ctx.files.aclnn_config + tables.listed + tables.nearby + ctx.files.aclnn_headers + ctx.files._cann_headers,
        outputs = [names, places] + [file.slice for file in op_files],
    )
    return struct(op_files = op_files, names = names, places = places)

def _merge_names(ctx, manifests):
    names = ctx.actions.declare_file(ctx.label.name + ".opgen/names.json")
    run_opgen(
        ctx,
        mnemonic = "OpgenAggregate",
        progress_message = "Listing the ops of %{label}",
        args = opgen_args(ctx, "mindspore.actions:MERGE").add("--").add(names).add_all(manifests),
        inputs = manifests,
        outputs = [names],
    )
    return names

def _part(files, index, count):
    return files[len(files) * index // count:len(files) * (index + 1) // count]

def _read(ctx, srcs, docs, tables):
    count = 1 if len(srcs) <= _MAX_WHOLE else (len(srcs) + _PART_SIZE - 1) // _PART_SIZE
    taken = {}
    parts = [
        _split(ctx, "parts/%d_" % index if count > 1 else "", _part(srcs, index, count), _part(docs, index, count), tables, taken, count > 1)
        for index in range(count)
    ]
    return LibraryInfo(
        label = ctx.label,
        op_files = tuple([file for part in parts for file in part.op_files]),
        module = ctx.attr.module,
        for_builder = ctx.attr.custom_op_builder,
        names = _merge_names(ctx, [part.names for part in parts]) if count > 1 else parts[0].names,
        places = tuple([part.places for part in parts]),
        hooks = tuple([hook[HookInfo] for hook in ctx.attr.hooks]),
        templates = tuple(ctx.files.templates),
        restyles = tuple([library.label for dep in ctx.attr.deps for library in dep[LibrariesInfo].transitive.to_list()] if ctx.files.templates and not srcs else []),
    )

def validate(ctx, libraries, *, own = None, view_twins = False):
    """Declares the cross-op checks, for the `_validation` output group.

    Args:
      ctx: The rule context.
      libraries: The LibraryInfos whose ops must not clash.
      own: The LibraryInfo whose warnings to report, with the DIAGNOSTIC_ATTRS of `ctx`. Errors always are.
      view_twins: Whether a view op also takes the name `<Class>View`, as in MindSpore 2.4.

    Returns:
      A depset of the action's output.
    """
    passed = ctx.actions.declare_file(ctx.label.name + ".opgen/validated")
    places = [file for library in libraries for file in library.places]
    args = opgen_args(ctx, "mindspore.actions:VALIDATE")
    if own:
        add_diagnostic_flags(args, ctx.attr)
        args.add_all(own.places, format_each = "--own=%s")
    args.add("--view_twins" if view_twins else "--noview_twins")
    args.add(passed, format = "--passed=%s")
    args.add_all("--", places)
    run_opgen(
        ctx,
        mnemonic = "OpgenValidate",
        progress_message = "Checking the ops of %{label} against each other",
        args = args,
        inputs = places,
        outputs = [passed],
    )
    return depset([passed])

def _op_library_impl(ctx):
    # A glob of *.yaml brings docs and the table along.
    docs = depset(ctx.files.docs + [file for file in ctx.files.srcs if file.basename.lower().endswith(("_doc.yaml", "_doc.yml"))]).to_list()
    tables = struct(listed = [file for file in ctx.files.srcs if file.basename.lower().endswith(ACLNN_TABLES)], nearby = nearby_tables(ctx))
    others = {file: True for file in docs + tables.listed + ctx.files.aclnn_config}
    srcs = [file for file in ctx.files.srcs if file not in others]

    library = _read(ctx, srcs, docs, tables)
    libraries = depset([library], transitive = [dep[LibrariesInfo].transitive for dep in ctx.attr.deps], order = "postorder")
    return [
        DefaultInfo(files = depset(srcs)),
        OpInfo(
            srcs = srcs,
            docs = docs,
            aclnn_config = ctx.file.aclnn_config,
            aclnn_tables = depset(ctx.files.aclnn_config + tables.listed).to_list() or tables.nearby,
            ops = {name: file.src for file in library.op_files for name in file.ops},
            transitive_srcs = depset(srcs, transitive = [dep[OpInfo].transitive_srcs for dep in ctx.attr.deps]),
            transitive_docs = depset(docs, transitive = [dep[OpInfo].transitive_docs for dep in ctx.attr.deps]),
        ),
        LibrariesInfo(direct = library, transitive = libraries),
        OutputGroupInfo(_validation = validate(ctx, libraries.to_list(), own = library)),
    ]

op_library = rule(
    _op_library_impl,
    doc = """A set of MindSpore op files, with their docs and hand-written code. Other rules generate from it.

```starlark
op_library(name = "ops", srcs = glob(["*_op.yaml"]))
```""",
    attrs = TOOL_ATTRS | DIAGNOSTIC_ATTRS | NEARBY_ATTRS | {
        "aclnn_config": attr.label(
            doc = """Maps a class of this library to its Ascend kernel and [what that is passed](../pyboost/ascend.md#the-aclnn-table). The default is any
`aclnn_config.yaml` that is in `srcs`, or that lies in this package beside or above one of them.""",
            allow_single_file = [".yaml", ".yml"],
        ),
        "aclnn_headers": attr.label_list(
            doc = """C headers that declare the ops' Ascend kernels. Each value is converted to the declared type, and a call that
does not fit fails the build. CANN's own headers are found in `$ASCEND_HOME_PATH`.""",
            allow_files = [".h", ".hpp"],
        ),
        "custom_op_builder": attr.bool(
            doc = """Says that the files were [written for `CustomOpBuilder`](../package/migrating-custom-ops.md). Every op keeps the names and the
OpDef that `gen_custom_ops.py` gives it, even one with `dispatch`.""",
        ),
        "deps": attr.label_list(doc = "Other op libraries, whose ops come with this one's.", providers = [OpInfo, LibrariesInfo]),
        "docs": attr.label_list(doc = "Files that map an op's name to its `description`.", allow_files = [".yaml", ".yml"]),
        "hooks": attr.label_list(doc = "The `pyboost_hook` targets of these ops.", providers = [HookInfo]),
        "module": attr.string(
            doc = """Says that the ops are written against `opgen/kernel.h`, and so run on any runtime. `<module>/<op>.h` then
declares `<module>::<Class>Infer` and `<module>::<Class>Kernel`. In an extension the default is the extension's name.""",
        ),
        "op_names": attr.string_list_dict(
            doc = """The ops of each file that does not hold just the op it is named after. A key is the end of a
file's path. Leave this out: if it is needed, the error gives the text to paste.""",
        ),
        "srcs": attr.label_list(doc = "Op files. `x_op.yaml` is taken to define the op `x`. Docs and the aclnn table are told by their names.", allow_files = [".yaml", ".yml"]),
        "templates": attr.label_list(
            doc = """Jinja2 files that replace the built-in templates of the same base name: for the ops of `srcs`, or if there
are none for those of `deps`.""",
            allow_files = [".j2"],
        ),
        "_cann_headers": attr.label(default = "@opgen_cann_kernels//:headers"),
    },
    provides = [OpInfo],
    toolchains = [OPGEN_TOOLCHAIN],
)
