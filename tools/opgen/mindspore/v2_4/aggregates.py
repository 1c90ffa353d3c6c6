"""The files that list ops. They know names only, so editing an op changes none of them."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from opgen.mindspore.manifest import OpNames
from opgen.mindspore.model import BACKENDS
from opgen.mindspore.v2_4 import layout
from opgen.rendering import Renderer

_LISTINGS = (
    f"{layout.OP_DEF}/gen_ops_name.h",
    f"{layout.OP_DEF}/gen_ops_primitive.h",
    f"{layout.OP_DEF}/gen_ops_def.h",
    f"{layout.COMMON}/op_factory.h",
    f"{layout.GRADIENTS}/pyboost_grad_functions.cc",
    f"{layout.GRADIENTS}/pyboost_grad_fallbacks.cc",
    f"{layout.BINDINGS}/pyboost_functions.h",
    f"{layout.NATIVE}/pyboost_native_grad_functions.h",
    f"{layout.NATIVE}/pyboost_native_grad_functions.cc",
)


def listings(renderer: Renderer, declared: Sequence[OpNames], compiled: Sequence[OpNames]) -> dict[str, str]:
    """The umbrella headers, which list `declared`; the bindings of `compiled`; and what ops share."""
    files = {path: renderer.render(f"{path.rpartition('/')[2]}.j2", ops=declared) for path in _LISTINGS}
    bound = [op for op in compiled if op.has_dispatch]
    files[f"{layout.BINDINGS}/pyboost_functions.cc"] = renderer.render("pyboost_functions.cc.j2", ops=bound)
    return files


def register_source(
    renderer: Renderer,
    function: str,
    *,
    defined: Sequence[OpNames] = (),
    differentiated: Sequence[OpNames] = (),
    implemented: Sequence[OpNames] = (),
    backends: Sequence[str] = (),
    hook_anchors: Sequence[str] = (),
    dependencies: Sequence[str] = (),
) -> str:
    """Defines `function`, which registers the ops and so also makes the linker keep them."""
    return renderer.render(
        "op_register.cc.j2",
        function=function,
        definitions=[op.class_name for op in defined],
        gradients=[op.class_name for op in differentiated if op.is_enabled],
        classes=[
            op.class_name + BACKENDS[name] for op in implemented for name in backends if name in op.backends
        ],
        hook_anchors=hook_anchors,
        dependencies=dependencies,
    )


def tree_aggregates(renderer: Renderer, ops: Sequence[OpNames], backends: Collection[str]) -> dict[str, str]:
    """In a source tree each part goes to another shared library, so each has its own register function."""
    defs, gradients = functions = ["RegisterOpDefs", "RegisterGradientOps"]
    files = listings(renderer, ops, ops)
    files[f"{layout.OP_DEF}/gen_ops_def.cc"] = register_source(renderer, defs, defined=ops)
    files[f"{layout.COMMON}/op_register.cc"] = register_source(renderer, gradients, differentiated=ops)
    for backend in backends:
        functions.append(f"Register{BACKENDS[backend]}Ops")
        source = register_source(renderer, functions[-1], implemented=ops, backends=[backend])
        files[f"{layout.backend_folder(backend)}/op_register.cc"] = source
    files[f"{layout.COMMON}/op_register.h"] = renderer.render("op_register.h.j2", functions=functions)
    return files
