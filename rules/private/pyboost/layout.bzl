"""Finds a release's generated files by role."""

load("//tools/opgen:mindspore/releases/layouts.bzl", "LAYOUTS", "REGISTER_FILES", _HOOKS = "HOOKS")

visibility("//...")

BACKENDS = ["ascend", "cpu", "gpu"]
HOOKS = _HOOKS

def _release(name, layout):
    shared = layout["shared_files"] | REGISTER_FILES
    fields = layout | dict(
        name = name,
        shared_files = shared,
        layers = {layer: struct(name = layer, **roles) for layer, roles in layout["layers"].items()},
        python_templates = [file["template"] for file in layout["python_files"].values()] + layout.get("python_macros", []),
        shared_templates = [file["template"] for file in shared.values()],
    )
    return struct(**fields)

RELEASES = {name: _release(name, layout) for name, layout in LAYOUTS.items()}

# Of the embedded runtime, and of any other that names none.
DEFAULT_RELEASE = RELEASES["mindspore-2.4"]

def check_backends(backends, attribute):
    """Fails unless each name is that of a backend.

    Args:
      backends: The names.
      attribute: Where they come from.
    """
    for backend in backends:
        if backend not in BACKENDS:
            fail("unknown backend '{}'; the backends are {}".format(backend, ", ".join(BACKENDS)), attr = attribute)

def files_of(ops, roles, backends = []):
    """Gives the files that have some roles.

    Args:
      ops: Generated ops, as `select_ops` gives them.
      roles: Keys of the release's `op_files`. A role that an op has no file for is passed over.
      backends: Whose files to give, for a role that each backend has.

    Returns:
      A list of File.
    """
    keys = roles + [role + "/" + backend for backend in backends for role in roles]
    return [op.files[key] for op in ops for key in keys if key in op.files]
