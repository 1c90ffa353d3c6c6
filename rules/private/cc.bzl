"""Compiles and archives generated C++ with the attributes that users of cc_library expect.

Every header that a compile declares is in its remote cache key, read or not. So each unit is a separate
`compile_unit` call that is given just the headers it needs.
"""

load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain", "use_cc_toolchain")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load(":cc_command.bzl", "compile_flags", "pic_variants", "run_compiler")

visibility("//...")

CC_TOOLCHAINS = use_cc_toolchain()

# For a rule that compiles nothing, and is of use without a compiler too.
OPTIONAL_CC_TOOLCHAINS = use_cc_toolchain(mandatory = False)

# A target has one module map, for its dependents. Its units have none: each is given only what it may include.
_MODULE_FEATURES = ["header_modules", "layering_check", "module_maps", "parse_headers", "use_header_modules", "use_module_maps"]

# A rule with these also needs CC_TOOLCHAINS and `fragments = ["cpp"]`.
CC_ATTRS = {
    "copts": attr.string_list(doc = "Compiler options, as for `cc_library`."),
    "defines": attr.string_list(doc = "Defines for this target and those that depend on it."),
    "linkopts": attr.string_list(doc = "Linker options, as for `cc_library`."),
    "local_defines": attr.string_list(doc = "Defines for this target alone."),
    "_compiler_fingerprint": attr.label(default = "//rules:compiler_fingerprint", providers = [CcInfo]),
}

def has_compiler(ctx):
    return ctx.toolchains[CC_TOOLCHAINS[0].toolchain_type] != None

def expand_options(ctx, attribute):
    """Expands Make variables and splits words, as cc_library does.

    Args:
      ctx: The rule context.
      attribute: The name of a list of options.

    Returns:
      A list of strings.
    """
    expanded = [ctx.expand_make_variables(attribute, option, {}) for option in getattr(ctx.attr, attribute, [])]
    return [word for option in expanded for word in ctx.tokenize(option)]

def cc_settings(ctx):
    """Gathers what all the compiles of one target share.

    Args:
      ctx: The context of a rule with CC_TOOLCHAINS, and with as many of CC_ATTRS as it needs.

    Returns:
      A struct for the other functions of this file. Its `context` has the defines that dependents need too.
    """
    toolchain = find_cc_toolchain(ctx)
    features, unit_features = [
        cc_common.configure_features(
            ctx = ctx,
            cc_toolchain = toolchain,
            requested_features = [feature for feature in ctx.features if feature not in disabled],
            unsupported_features = ctx.disabled_features + disabled,
        )
        for disabled in ([], _MODULE_FEATURES)
    ]
    fingerprint = [ctx.attr._compiler_fingerprint[CcInfo].compilation_context.defines] if hasattr(ctx.attr, "_compiler_fingerprint") else []
    fields = dict(
        label = ctx.label,
        tools = dict(actions = ctx.actions, cc_toolchain = toolchain, feature_configuration = features),
        unit_features = unit_features,
        command_line_options = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts,
        pic_variants = pic_variants(ctx, toolchain, features),
        local_defines = expand_options(ctx, "local_defines"),
        quote_includes = [ctx.bin_dir.path],  # Where `include_list` names files from.
        linkopts = expand_options(ctx, "linkopts"),
        context = cc_common.create_compilation_context(defines = depset(expand_options(ctx, "defines"), transitive = fingerprint)),
        coverage_notes = [],
    )
    flags = compile_flags(struct(**fields), variables_extension = {"gcov_gcno_file": "unit.gcno"} if ctx.configuration.coverage_enabled else {})
    return struct(
        toolchain_flags = flags,
        copts = _at_least_cxx17(flags) + expand_options(ctx, "copts"),
        uses_gcov = ctx.configuration.coverage_enabled and ("--coverage" in flags or "-ftest-coverage" in flags),
        **fields
    )

def _at_least_cxx17(flags):
    """Raises an older standard, and leaves a newer one alone."""
    standards = [flag.lstrip("-").removeprefix("std=") for flag in flags if flag.startswith(("-std=", "--std="))]
    dialect, _, year = (standards or ["c++98"])[-1].partition("++")
    return ["-std=%s++17" % dialect] if year in ["98", "03", "0x", "11", "1y", "14"] else []

def _cxx17_impl(ctx):
    return [platform_common.TemplateVariableInfo({"CXX17": " ".join(cc_settings(ctx).copts)})]

cxx17 = rule(
    _cxx17_impl,
    doc = "Defines `$(CXX17)` for the `copts` of our own cc_library targets: the flag, if any, that gives at least C++17.",
    fragments = ["cpp"],
    toolchains = CC_TOOLCHAINS,
)

def compile_unit(settings, name, source, contexts, copts = [], precompiled = None):
    """Compiles one source file.

    Args:
      settings: From `cc_settings`.
      name: The folder below _objs. With the source's base name it must be unique in the package.
      source: A C++ file.
      contexts: CcCompilationContexts with all that it may include, in search order.
      copts: Options that follow the target's own.
      precompiled: From `precompile`, or None. `contexts` must have its headers, and `copts` not change their meaning.

    Returns:
      CcCompilationOutputs.
    """
    if settings.uses_gcov and source.is_source:
        return _compile_for_gcov(settings, name, source, contexts, copts)
    defines = depset(transitive = [context.defines for context in contexts + [settings.context]]) if precompiled else None
    if not precompiled or sorted(defines.to_list()) != precompiled.defines:
        return _compile(settings, name, contexts, srcs = [source], user_compile_flags = settings.copts + copts)[1]
    return cc_common.merge_compilation_outputs(compilation_outputs = [
        _compile(
            settings,
            name,
            contexts,
            srcs = [source],
            user_compile_flags = variant.flags + [flag.format(source.basename) for flag in precompiled.flags_by_basename] + settings.copts + copts,
            additional_inputs = variant.files,
            disallow_nopic_outputs = pic,
            disallow_pic_outputs = not pic,
        )[1]
        for pic, variant in precompiled.variants.items()
    ])

def unit_context(settings, contexts):
    """Gives all that a unit compiles against, with the search paths that Bazel adds.

    Args:
      settings: From `cc_settings`.
      contexts: As for `compile_unit`.

    Returns:
      A CcCompilationContext.
    """
    return _compile(settings, settings.label.name, contexts)[0]

def _compile(settings, name, contexts, **arguments):
    return cc_common.compile(
        name = name,
        compilation_contexts = contexts + [settings.context],
        local_defines = settings.local_defines,
        quote_includes = settings.quote_includes,
        **(settings.tools | arguments | {"feature_configuration": settings.unit_features})
    )

def _compile_for_gcov(settings, name, source, contexts, copts):
    """cc_common.compile keeps gcov's notes only for Bazel's own rules."""
    objects = {}
    for pic in settings.pic_variants:
        stem = "_objs/{}/{}{}".format(name, source.basename.removesuffix(source.extension), "pic." if pic else "")
        object, notes = [settings.tools["actions"].declare_file(stem + extension) for extension in ["o", "gcno"]]
        run_compiler(
            settings,
            source,
            [object, notes],
            context = unit_context(settings, contexts),
            flags = settings.copts + copts,
            use_pic = pic,
            variables_extension = {"gcov_gcno_file": notes.path},
            mnemonic = "OpgenCoverageCompile",
            progress_message = "Compiling " + source.short_path,
        )
        objects["pic_objects" if pic else "objects"] = depset([object])
        settings.coverage_notes.append(notes)
    return cc_common.create_compilation_outputs(**objects)

def coverage_info(ctx, settings, *, sources = [], dependencies):
    """Tells `bazel coverage` of the hand-written code. Call it after the last compile.

    Args:
      ctx: The rule context.
      settings: From `cc_settings`.
      sources: The names of the attributes that hold sources.
      dependencies: The names of the attributes that hold targets with more of them.

    Returns:
      An InstrumentedFilesInfo.
    """
    return coverage_common.instrumented_files_info(
        ctx,
        source_attributes = sources,
        dependency_attributes = dependencies,
        metadata_files = settings.coverage_notes,
    )

def public_context(settings, *, generated, written = [], runtime = None, contexts = [], **arguments):
    """Makes what a dependent compiles against, with the one module map that `layering_check` looks for.

    Args:
      settings: From `cc_settings`.
      generated: Generated headers. Their own sources compile them, so `parse_headers` need not.
      written: The user's headers.
      runtime: The CcCompilationContext of the framework. Nobody can call an op without it, so it is exported too.
      contexts: Those of the other dependencies.
      **arguments: For `cc_common.compile`, such as `includes`.

    Returns:
      A CcCompilationContext. It also finds `<package>/<file>` among the outputs of the target's repository.
    """
    has_map = cc_common.is_enabled(feature_configuration = settings.tools["feature_configuration"], feature_name = "module_maps")
    return cc_common.compile(
        name = settings.label.name,
        public_hdrs = written,
        textual_hdrs = generated + (runtime.headers.to_list() if runtime and has_map else []),
        compilation_contexts = contexts + ([runtime] if runtime else []) + [settings.context],
        user_compile_flags = settings.copts,
        local_defines = settings.local_defines,
        **(settings.tools | arguments)
    )[0]

def output_folder(ctx, path = ""):
    """Gives the path of a folder among the outputs of the target's package, in either layout of repositories.

    Args:
      ctx: The rule context.
      path: Within the package.

    Returns:
      A path from the execution root.
    """

    # With --experimental_sibling_repository_layout each repository has a bin_dir of its own.
    repository = "" if ctx.label.workspace_root.startswith("..") else ctx.label.workspace_root
    return "/".join([part for part in [ctx.bin_dir.path, repository, ctx.label.package, path] if part])

def archive(settings, name, objects, linking_contexts, alwayslink):
    """Makes a static library.

    Args:
      settings: From `cc_settings`.
      name: Of the library.
      objects: A list of CcCompilationOutputs.
      linking_contexts: What follows it on the link line.
      alwayslink: Whether a binary gets the objects that nothing refers to.

    Returns:
      A struct of the `linking_context`, and of the library in `files`, which is empty without objects.
    """
    library = cc_common.create_linking_context_from_compilation_outputs(
        name = name,
        compilation_outputs = cc_common.merge_compilation_outputs(compilation_outputs = objects),
        alwayslink = alwayslink,
        disallow_dynamic_library = True,
        **settings.tools
    )[1].library_to_link
    libraries = [library] if library else []

    # That call's own context is owned by `name`, and cc_shared_library drops what no target owns.
    own = cc_common.create_linker_input(owner = settings.label, libraries = depset(libraries), user_link_flags = settings.linkopts)
    inputs = depset([own], transitive = [context.linker_inputs for context in linking_contexts], order = "topological")
    return struct(
        linking_context = cc_common.create_linking_context(linker_inputs = inputs),
        files = [library.static_library or library.pic_static_library for library in libraries],
    )

def kernel_optimisation(ctx, settings):
    """Kernels are worth optimising in Bazel's default mode too, unless the user has chosen a level."""
    is_chosen = any([option.startswith("-O") for option in settings.command_line_options + settings.copts])
    return ["-O2"] if ctx.var["COMPILATION_MODE"] == "fastbuild" and not is_chosen else []
