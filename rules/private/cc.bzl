"""Compiles and archives generated C++ with the attributes that users of cc_library expect.

Every header that a compile declares is in its remote cache key, read or not. So each unit is a separate
`compile_unit` call that is given just the headers it needs.
"""

load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain", "use_cc_toolchain")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")

visibility("//...")

CC_TOOLCHAINS = use_cc_toolchain()

# A rule with these also needs CC_TOOLCHAINS and `fragments = ["cpp"]`.
CC_ATTRS = {
    "copts": attr.string_list(doc = "Compiler options, as for `cc_library`."),
    "defines": attr.string_list(doc = "Defines for this target and those that depend on it."),
    "linkopts": attr.string_list(doc = "Linker options, as for `cc_library`."),
    "local_defines": attr.string_list(doc = "Defines for this target alone."),
    "_compiler_fingerprint": attr.label(default = "//rules:compiler_fingerprint", providers = [CcInfo]),
}

def expand_options(ctx, attribute):
    """Expands Make variables and splits words, as cc_library does.

    Args:
      ctx: The rule context.
      attribute: The name of a list of options.

    Returns:
      A list of strings.
    """
    expanded = [ctx.expand_make_variables(attribute, option, {}) for option in getattr(ctx.attr, attribute)]
    return [word for option in expanded for word in ctx.tokenize(option)]

def cc_settings(ctx):
    """Gathers what all the compiles of one target share.

    Args:
      ctx: The context of a rule with CC_ATTRS.

    Returns:
      A struct for the other functions of this file. Its `context` has the defines that dependents need too.
    """
    toolchain = find_cc_toolchain(ctx)
    features = cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain,
        requested_features = ctx.features,
        unsupported_features = ctx.disabled_features,
    )
    has_standard = any([option.startswith("-std=") for option in ctx.fragments.cpp.cxxopts])
    return struct(
        tools = dict(actions = ctx.actions, cc_toolchain = toolchain, feature_configuration = features),
        copts = ([] if has_standard else ["-std=c++17"]) + expand_options(ctx, "copts"),
        local_defines = expand_options(ctx, "local_defines"),
        quote_includes = [ctx.bin_dir.path],  # Where `include_list` names files from, in any repository.
        linkopts = expand_options(ctx, "linkopts"),
        context = cc_common.create_compilation_context(defines = depset(
            expand_options(ctx, "defines"),
            transitive = [ctx.attr._compiler_fingerprint[CcInfo].compilation_context.defines],
        )),
    )

def compile_unit(settings, name, source, contexts, copts = []):
    """Compiles one source file.

    Args:
      settings: From `cc_settings`.
      name: The folder below _objs. With the source's base name it must be unique in the package.
      source: A C++ file.
      contexts: CcCompilationContexts with all that it may include, in search order.
      copts: Options that follow the target's own.

    Returns:
      CcCompilationOutputs.
    """
    return cc_common.compile(
        name = name,
        srcs = [source],
        compilation_contexts = contexts + [settings.context],
        user_compile_flags = settings.copts + copts,
        local_defines = settings.local_defines,
        quote_includes = settings.quote_includes,
        **settings.tools
    )[1]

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
    context, outputs = cc_common.create_linking_context_from_compilation_outputs(
        name = name,
        compilation_outputs = cc_common.merge_compilation_outputs(compilation_outputs = objects),
        linking_contexts = linking_contexts,
        user_link_flags = settings.linkopts,
        alwayslink = alwayslink,
        disallow_dynamic_library = True,
        **settings.tools
    )
    library = outputs.library_to_link
    return struct(linking_context = context, files = [library.static_library or library.pic_static_library] if library else [])
