"""The Python wrappers: pyboost_inner_prim.py and gen_extend_func.py."""

from __future__ import annotations

import keyword
import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from opgen.mindspore.model import DTYPE_HANDLER, Doc, Op

if TYPE_CHECKING:
    from opgen.rendering import Renderer

_SUFFIX = "_ext"
_TAKEN = frozenset(("self", "super", "mstype", "_convert_stub", "__debug__"))


class PythonArgument(NamedTuple):
    name: str
    yaml_name: str
    default: str | None
    handler: str | None


class Wrapper(NamedTuple):
    name: str
    class_name: str
    function: str
    args: list[PythonArgument]
    has_inner_prim: bool
    doc: str | None


def python_files(renderer: Renderer, ops: Sequence[Op], docs: Mapping[str, Doc]) -> dict[str, str]:
    """Text by base name."""
    enabled = [op for op in ops if op.dispatch and op.dispatch.enabled]
    inner = [op for op in enabled if _has_inner_prim(op)]
    extended = [op for op in enabled if op.has_function and op.function_name[1:].endswith(_SUFFIX)]
    taken = _TAKEN | {name for op in enabled for name in _module_level_names(op)}

    def render(name: str, ops: list[Op], calling_directly: list[Op]) -> tuple[str, str]:
        text = renderer.render(
            f"{name}.j2",
            ops=[_wrapper(op, docs.get(op.name), taken) for op in ops],
            handlers=sorted(
                {h for op in calling_directly for arg in op.args if (h := _handler(arg.handler))}
            ),
            uses_mstype=any(arg.default and arg.default.is_mstype for op in ops for arg in op.args),
        )
        return name, text

    direct = [op for op in extended if not _has_inner_prim(op)]
    return dict(
        [render("pyboost_inner_prim.py", inner, inner), render("gen_extend_func.py", extended, direct)]
    )


def _has_inner_prim(op: Op) -> bool:
    return any(arg.prim_init for arg in op.args)


def _handler(name: str | None) -> str | None:
    """The binding converts a dtype itself."""
    return None if name == DTYPE_HANDLER else name


def _module_level_names(op: Op) -> list[str]:
    return [
        f"{op.name}_impl",
        f"_{op.name}_prim",
        f"{op.class_name}Prim_",
        *(arg.handler for arg in op.args if arg.handler),
    ]


def _wrapper(op: Op, doc: Doc | None, taken: frozenset[str]) -> Wrapper:
    names = {arg.name for arg in op.args}
    # Python has no required argument after a defaulted one, and dropping defaults keeps every call valid.
    last_required = max((i for i, arg in enumerate(op.args) if arg.default is None), default=-1)
    args = [
        PythonArgument(
            name=_legal(arg.name, taken, names),
            yaml_name=arg.name,
            default=arg.default.python if arg.default and index > last_required else None,
            handler=_handler(arg.handler),
        )
        for index, arg in enumerate(op.args)
    ]
    function = _legal(op.function_name.removesuffix(_SUFFIX), taken, set())
    text = "\n" + textwrap.indent(doc.description.strip("\n").rstrip(), "    ") + "\n    " if doc else None
    return Wrapper(op.name, op.class_name, function, args, _has_inner_prim(op), text)


def _legal(name: str, taken: frozenset[str], siblings: set[str]) -> str:
    """Follows Python's custom of a trailing underscore."""
    if keyword.iskeyword(name) or name in taken:
        while name in taken or name in siblings or keyword.iskeyword(name):
            name += "_"
        siblings.add(name)
    return name
