"""Finds the ops and hooks that a target covers."""

load("//rules/private:providers.bzl", "LibrariesInfo")
load(":generate.bzl", "GENERATOR_ATTRS", "libraries_of", "pyboost_aspect")

visibility("//...")

_ALL = ["*"]

PYBOOST_ATTRS = GENERATOR_ATTRS | {
    "only": attr.string_list(
        doc = """The ops to take, with those that their hooks use. `[]` takes none. What depends on such a target keeps
its cache hits when other ops change.""",
        default = _ALL,
    ),
    "ops": attr.label_list(
        doc = "`op_library` targets.",
        aspects = [pyboost_aspect],
        providers = [LibrariesInfo],
        mandatory = True,
        allow_empty = False,
    ),
    "register_function": attr.string(
        doc = """The function that registers every op, for programs that do not link the library whole. It is in
`mindspore::kernel::pyboost`, and `<package>/<name>/op_register.h` declares it. For `//my/ops:all_cpu` the default is
`RegisterMyOpsAllCpu`.""",
    ),
}

def select_ops(ctx, release, ops, backends, required = []):
    """Applies `only`, if the rule has it.

    Args:
      ctx: The rule context.
      release: From RELEASES. Hooks for other releases are left out.
      ops: From `generated_ops`.
      backends: Those whose hooks count, beside the backend-neutral ones.
      required: Names of ops to add to `only`, if they exist.

    Returns:
      A struct of the `release`; `libraries`; `all` and `selected`, each a dict of ops by name; and `hooks`, a list
      by op name.
    """
    libraries = libraries_of(ctx)
    hooks = {}
    for hook in {hook.label: hook for library in libraries for hook in library.hooks}.values():
        for name in [hook.op] + hook.uses:
            require_op(ops, name, hook.label)
        is_for_release = not hook.releases or release.name in hook.releases
        if is_for_release and (not hook.backends or any([backend in backends for backend in hook.backends])):
            hooks.setdefault(hook.op, []).append(hook)

    wanted = ops
    only = getattr(ctx.attr, "only", _ALL)
    if only != _ALL:
        for name in only:
            require_op(ops, name, "`only`")
        wanted = _with_callees(only + [name for name in required if name in ops], hooks)
    selected = {name: ops[name] for name in sorted(wanted)}
    return struct(release = release, libraries = libraries, all = ops, selected = selected, hooks = hooks)

def require_op(ops, name, asker):
    """Fails unless there is such an op.

    Args:
      ops: A dict by name.
      name: The op's.
      asker: Who names it, for the message.
    """
    if name not in ops:
        close = sorted([other for other in ops if other[:3] == name[:3].lower()])[:5]
        fail("{} names the op '{}', which is not in `ops`.{}".format(asker, name, " Similar: " + ", ".join(close) if close else ""))

def _with_callees(names, hooks):
    found = {}
    for _ in range(len(hooks) + 2):  # Starlark has no `while`, and no chain of calls is longer.
        found.update([(name, True) for name in names])
        names = [used for name in names for hook in hooks.get(name, []) for used in hook.uses if used not in found]
    return found

def rule_overrides(ctx):
    """Gives the user's templates for an action of the rule itself: those of the libraries in `ops`, then its own.

    Args:
      ctx: The rule context.

    Returns:
      A list of File.
    """
    return [file for ops in ctx.attr.ops for file in ops[LibrariesInfo].direct.templates] + getattr(ctx.files, "templates", [])
