"""mindspore_extension: an importable Python package of ops for the real MindSpore 2.10."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load(":actions.bzl", "OPGEN_TOOLCHAIN", "TEMPLATE_ATTRS", "TOOL_ATTRS", "add_templates", "opgen_args", "run_opgen")
load(":cc.bzl", "CC_ATTRS", "CC_TOOLCHAINS", "cc_settings", "compile_unit")
load(":op_library.bzl", "validate")
load(":providers.bzl", "LibrariesInfo", "OpInfo")
load(":sharding.bzl", "SHARDING_ATTRS", "include_list", "shard_count", "shard_of")

visibility("//...")

_BACKENDS = ["ascend", "cpu", "gpu"]
_SOURCE_EXTENSIONS = ["cc", "cpp", "cxx"]
_HEADER_EXTENSIONS = ["h", "hh", "hpp", "inc"]

# With MS_EXTENSION_NAME, a binding written for CustomOpBuilder compiles unchanged.
_COPTS = ["-fPIC", "-fvisibility=hidden", "-DMS_EXTENSION_NAME=_native"]

_LAUNCHER = """\
#!/bin/sh
# Runs the Python that has MindSpore, with {name} importable, in the folder that `bazel run` was called from.
runfiles=$(cd "${{RUNFILES_DIR:-$0.runfiles}}/{workspace}" && pwd) || exit
export PYTHONPATH="$runfiles/{parent}${{PYTHONPATH:+:$PYTHONPATH}}"
cd "${{BUILD_WORKING_DIRECTORY:-.}}" && exec "$runfiles/{python}" "$@"
"""

def _add_templates(ctx, args, for_python):
    """Passes on the templates of either C++ or Python, so that editing one kind reruns nothing of the other."""
    known = [file.basename for file in ctx.files._templates]
    for file in ctx.files.templates:
        if file.basename not in known:
            fail("there is no template '{}'; the templates are {}".format(file.basename, ", ".join(known)), attr = "templates")
    built_in, overrides = [
        [file for file in files if file.basename.startswith("package.") == for_python]
        for files in (ctx.files._templates, ctx.files.templates)
    ]
    add_templates(args, built_in, overrides)
    return built_in + overrides

def _generate(ctx, op_file, ops):
    """Declares the C++ of one op file. The paths are those of tools/opgen/mindspore/v2_10/op_files.py."""
    module = ctx.label.name
    stems = ["op_def"] + [backend for backend in _BACKENDS if backend == "cpu" or backend in ctx.attr.classes]
    headers = ["include/{}/{}{}.h".format(module, folder, op) for op in ops for folder in ["", "pyboost/"]]
    sources = ["src/{}/{}.cc".format(op, stem) for op in ops for stem in stems]
    outputs = {path: ctx.actions.declare_file("{}.opgen/{}".format(module, path)) for path in headers + sources}

    args = opgen_args(ctx, "mindspore.v2_10.actions:GENERATE")
    args.add(module, format = "--module=%s")
    args.add(op_file.slice, format = "--aclnn=%s")
    args.add("--cpu_classes" if "cpu" in ctx.attr.classes else "--nocpu_classes")
    for path, file in outputs.items():
        args.add(file, format = "--output={}=%s".format(path))
    templates = _add_templates(ctx, args, for_python = False)
    args.add("--").add(op_file.src)
    run_opgen(
        ctx,
        mnemonic = "OpgenExtension",
        progress_message = "Generating C++ from " + op_file.src.short_path,
        args = args,
        inputs = [op_file.src, op_file.slice] + templates,
        outputs = outputs.values(),
    )
    return struct(name = ops[0], headers = [outputs[path] for path in headers], sources = [outputs[path] for path in sources])

def _generate_all(ctx, libraries):
    generated = []
    taken = {}
    for library in libraries:
        for op_file in library.op_files:
            ops = [op for op in op_file.ops if op not in taken]
            taken.update([(op, True) for op in ops])
            if ops:
                generated.append(_generate(ctx, op_file, ops))
    return generated

def _python_files(ctx, libraries):
    """Declares the package's Python. One action reads every op, which is cheap, as nothing compiles from it."""
    outputs = [ctx.actions.declare_file(ctx.label.name + "/__init__." + kind) for kind in ["py", "pyi"]]
    srcs = [op_file.src for library in libraries for op_file in library.op_files]
    docs = depset(transitive = [library[OpInfo].transitive_docs for library in ctx.attr.ops])
    args = opgen_args(ctx, "mindspore.v2_10.actions:PACKAGE")
    args.add(ctx.file._built_in_ops, format = "--built_in_ops=%s")
    args.add_all(docs, format_each = "--doc=%s")
    args.add_all(outputs, format_each = "--output=%s")
    templates = _add_templates(ctx, args, for_python = True)
    args.add_all("--", srcs)
    run_opgen(
        ctx,
        mnemonic = "OpgenPackage",
        progress_message = "Generating the Python of %{label}",
        args = args,
        inputs = depset(srcs + templates + [ctx.file._built_in_ops], transitive = [docs]),
        outputs = outputs,
    )

    links = {"_support/" + file.basename: file for file in ctx.files._python_support}
    links |= {"_backward.py": file for file in ctx.files.backward}
    for path, file in links.items():
        outputs.append(ctx.actions.declare_file(ctx.label.name + "/" + path))
        ctx.actions.symlink(output = outputs[-1], target_file = file)
    outputs.append(ctx.actions.declare_file(ctx.label.name + "/py.typed"))
    ctx.actions.write(outputs[-1], "")
    return outputs

def _context(ctx, files):
    """What lets a compile include `files`, which are generated or the target's own."""
    folder = "/".join([part for part in [ctx.bin_dir.path, ctx.label.workspace_root, ctx.label.package] if part])
    return cc_common.create_compilation_context(
        headers = depset(files),
        quote_includes = depset(["{}/{}.opgen/include".format(folder, ctx.label.name)]),
    )

def _shards(ctx, generated):
    count = shard_count(ctx, ctx.attr.shards)
    shards = {}
    for op_file in sorted(generated, key = lambda op_file: op_file.name):
        shards.setdefault(str(shard_of(op_file.name, count)) if count else op_file.name, []).append(op_file)
    return shards

def _compile(ctx, settings, generated, deps):
    name = ctx.label.name
    contexts = [dep[CcInfo].compilation_context for dep in deps]
    objects = []
    for shard, op_files in _shards(ctx, generated).items():
        sources = [source for op_file in op_files for source in op_file.sources]
        headers = [header for op_file in op_files for header in op_file.headers]
        unit = include_list(ctx, "{}.opgen/shard_{}.cc".format(name, shard), sources)
        objects.append(compile_unit(settings, name + ".opgen", unit, [_context(ctx, sources + headers)] + contexts, _COPTS))

    own_headers = [file for file in ctx.files.srcs if file.extension in _HEADER_EXTENSIONS]
    all_headers = _context(ctx, own_headers + [header for op_file in generated for header in op_file.headers])
    for source in ctx.files.srcs:
        if source.extension in _SOURCE_EXTENSIONS:
            folder = "{}/{}".format(name, source.short_path.removeprefix("../").removesuffix("." + source.extension))
            objects.append(compile_unit(settings, folder, source, [all_headers] + contexts, _COPTS))
    return cc_common.merge_compilation_outputs(compilation_outputs = objects)

def _link(ctx, settings, objects, deps):
    linked = cc_common.link(
        name = ctx.label.name + ".opgen/native",
        output_type = "dynamic_library",
        compilation_outputs = objects,
        linking_contexts = [dep[CcInfo].linking_context for dep in deps],
        user_link_flags = settings.linkopts,
        **settings.tools
    ).library_to_link
    library = ctx.actions.declare_file(ctx.label.name + "/_native.so")
    ctx.actions.symlink(output = library, target_file = linked.resolved_symlink_dynamic_library or linked.dynamic_library)
    return library

def _launcher(ctx, package_file):
    launcher = ctx.actions.declare_file(ctx.label.name + ".python")
    ctx.actions.write(launcher, is_executable = True, content = _LAUNCHER.format(
        name = ctx.label.name,
        workspace = ctx.workspace_name,
        parent = package_file.short_path.removesuffix("{}/{}".format(ctx.label.name, package_file.basename)),
        python = ctx.file._python.short_path,
    ))
    return launcher

def _mindspore_extension_impl(ctx):
    if not ctx.label.name.replace("_", "a").isalnum() or ctx.label.name[0].isdigit():
        fail("this is the name of a Python package and of a C++ namespace, so it must be an identifier", attr = "name")
    for backend in ctx.attr.classes:
        if backend not in _BACKENDS:
            fail("'{}' is not one of {}".format(backend, ", ".join(_BACKENDS)), attr = "classes")
    if ctx.attr.shards < 0:
        fail("it cannot be negative", attr = "shards")

    libraries = depset(transitive = [library[LibrariesInfo].transitive for library in ctx.attr.ops], order = "postorder").to_list()
    generated = _generate_all(ctx, libraries)
    deps = ctx.attr.deps + [ctx.attr._support] + ([ctx.attr._ascend] if "ascend" in ctx.attr.classes else [])
    settings = cc_settings(ctx)
    library = _link(ctx, settings, _compile(ctx, settings, generated, deps), deps)
    python = _python_files(ctx, libraries)

    runfiles = ctx.runfiles(python + [library, ctx.file._python])
    return [
        DefaultInfo(
            files = depset(python + [library]),
            executable = _launcher(ctx, library),
            runfiles = runfiles.merge_all([dep[DefaultInfo].default_runfiles for dep in ctx.attr.deps]),
        ),
        OutputGroupInfo(
            generated_sources = depset(python[:2] + [file for op_file in generated for file in op_file.headers + op_file.sources]),
            _validation = validate(ctx, libraries),
        ),
    ]

mindspore_extension = rule(
    _mindspore_extension_impl,
    doc = """Builds ops into a Python package for MindSpore 2.10, named after the target.

`bazel run` on it starts a Python in which both `mindspore` and the package can be imported. The first use
downloads the MindSpore wheel, unless `OPGEN_MINDSPORE_PYTHON` names an interpreter that has it.

```starlark
mindspore_extension(name = "my_ops", ops = [":ops"], srcs = ["axpy.cc"], backward = "backward.py")
```""",
    attrs = TOOL_ATTRS | TEMPLATE_ATTRS | SHARDING_ATTRS | CC_ATTRS | {
        "backward": attr.label(doc = "A Python file with an `<op>_backward` for each op that has a gradient.", allow_single_file = [".py"]),
        "classes": attr.string_list(
            doc = """The backends, of `ascend`, `gpu` and `cpu`, whose PyBoost classes to compile. Ops run on Ascend
and GPU only through these. `cpu` is needed only to create ops that have a kernel function with `CREATE_PYBOOST_OP`.""",
        ),
        "deps": attr.label_list(doc = "C++ libraries that `srcs` use, and CANN's headers for `ascend`.", providers = [CcInfo]),
        "ops": attr.label_list(doc = "The `op_library` targets to build.", providers = [OpInfo, LibrariesInfo], mandatory = True, allow_empty = False),
        "shards": attr.int(doc = "The number of translation units for generated code, or 0 for one per op file.", default = 4),
        "srcs": attr.label_list(
            doc = "The hand-written C++ sources and headers. Each source is compiled on its own.",
            allow_files = ["." + extension for extension in _SOURCE_EXTENSIONS + _HEADER_EXTENSIONS],
        ),
        "_ascend": attr.label(default = "@opgen_mindspore//:ascend"),
        "_built_in_ops": attr.label(default = "@opgen_mindspore//:built_in_ops.txt", allow_single_file = True),
        "_python": attr.label(default = "@opgen_mindspore//:python", allow_single_file = True),
        "_python_support": attr.label(default = "//extension:python_support"),
        "_support": attr.label(default = "//extension:support"),
        "_templates": attr.label(default = "//templates:mindspore-2.10"),
    },
    executable = True,
    fragments = ["cpp"],
    toolchains = [OPGEN_TOOLCHAIN] + CC_TOOLCHAINS,
)
