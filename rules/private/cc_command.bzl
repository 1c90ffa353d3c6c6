"""The toolchain's compile command, for the few outputs that cc_common.compile cannot declare."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")

visibility("//...")

_COMPILE = "c++-compile"

def _variables(settings, *, context = None, flags = [], **more):
    context = context or settings.context
    return cc_common.create_compile_variables(
        cc_toolchain = settings.tools["cc_toolchain"],
        feature_configuration = settings.unit_features,
        user_compile_flags = settings.command_line_options + flags,
        include_directories = context.includes,
        quote_include_directories = context.quote_includes,
        system_include_directories = depset(transitive = [context.system_includes, getattr(context, "external_includes", depset())]),
        framework_include_directories = context.framework_includes,
        preprocessor_defines = depset(settings.local_defines, transitive = [context.defines]),
        **more
    )

def compile_flags(settings, **variables):
    """Gives the flags that the toolchain and Bazel's command line give a compile.

    Args:
      settings: From `cc_settings`.
      **variables: A `context`, more `flags`, and arguments of `cc_common.create_compile_variables`.

    Returns:
      A list of strings.
    """
    return cc_common.get_memory_inefficient_command_line(
        feature_configuration = settings.unit_features,
        action_name = _COMPILE,
        variables = _variables(settings, **variables),
    )

def pic_variants(ctx, toolchain, features):
    """Tells which objects cc_library would make.

    Args:
      ctx: The rule context.
      toolchain: The C++ toolchain.
      features: Its feature configuration.

    Returns:
      A list with True for position-independent code and False for the other kind.
    """
    if not toolchain.needs_pic_for_dynamic_libraries(feature_configuration = features):
        return [False]
    prefers_pic = cc_common.is_enabled(feature_configuration = features, feature_name = "prefer_pic_for_opt_binaries")
    return [True] if prefers_pic or ctx.var["COMPILATION_MODE"] != "opt" else [True, False]

def run_compiler(settings, source, outputs, *, context, inputs = [], mnemonic, progress_message, **variables):
    """Declares an action that runs the compiler as cc_common.compile would.

    Args:
      settings: From `cc_settings`.
      source: The file to compile.
      outputs: What the compiler writes. The first is named on its command line.
      context: The CcCompilationContext with all that `source` may include.
      inputs: More files to have in its key.
      mnemonic: Of the action.
      progress_message: What the console shows.
      **variables: More `flags`, and arguments of `cc_common.create_compile_variables`.
    """
    action = dict(feature_configuration = settings.unit_features, action_name = _COMPILE)
    values = _variables(settings, context = context, source_file = source.path, output_file = outputs[0].path, **variables)
    settings.tools["actions"].run(
        executable = cc_common.get_tool_for_action(**action),
        arguments = cc_common.get_memory_inefficient_command_line(variables = values, **action),
        # As for Bazel's own compiles: it keeps the sandbox's path out of what the compiler writes.
        env = cc_common.get_environment_variables(variables = values, **action) | {"PWD": "/proc/self/cwd"},
        use_default_shell_env = True,
        execution_requirements = {key: "" for key in cc_common.get_execution_requirements(**action)},
        inputs = depset([source] + inputs, transitive = [context.headers, settings.tools["cc_toolchain"].all_files]),
        outputs = outputs,
        mnemonic = mnemonic,
        progress_message = progress_message,
        toolchain = Label("@bazel_tools//tools/cpp:toolchain_type"),
    )
