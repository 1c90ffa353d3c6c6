"""The files that list ops, and those that ops share. They know names only, so editing an op changes none."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from opgen.mindspore.manifest import OpNames
from opgen.mindspore.model import BACKENDS, Backend
from opgen.mindspore.pyboost.release import Release

if TYPE_CHECKING:
    from opgen.rendering import Renderer


def shared_files(
    renderer: Renderer,
    release: Release,
    declared: Sequence[OpNames],
    compiled: Sequence[OpNames],
    *,
    beside_ops: bool = False,
) -> dict[str, str]:
    """The umbrella headers list `declared`, and the Python module exports `compiled`.

    `beside_ops` says that the ops' own files are below the same root. Under Bazel they are not.
    """
    bound = [op for op in compiled if op.has_dispatch]
    return {
        file.path: renderer.render(
            file.template,
            ops=bound if role == "bindings_source" else declared,
            release=release,
            beside_ops=beside_ops,
        )
        for role, file in release.layout.shared_files.items()
    }


def register_source(
    renderer: Renderer,
    function: str,
    *,
    defined: Sequence[OpNames] = (),
    differentiated: Sequence[OpNames] = (),
    implemented: Sequence[OpNames] = (),
    backends: Sequence[Backend] = (),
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
        owners={op.class_name: op.name for op in defined},
        hook_anchors=hook_anchors,
        dependencies=dependencies,
    )
