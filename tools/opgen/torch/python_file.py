"""The Python package: a declaration and a typed function for each op."""

from __future__ import annotations

import keyword
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from opgen.mindspore.model import Argument, Backend, Container, Doc, DType, Element, Op

if TYPE_CHECKING:
    from opgen.rendering import Renderer

RANDOM_LABEL = "side_effect_hidden"

# By their names in `mstype`.
TORCH_DTYPES = {
    **{f"{kind}{bits}": f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)},
    **{
        name: name
        for name in ("bool", "float16", "bfloat16", "float32", "float64", "complex64", "complex128")
    },
    **{"bool_": "bool", "half": "float16", "single": "float32", "double": "float64"},
}

_ANNOTATIONS = {"tensor": "_torch.Tensor", "dtype": "_torch.dtype", "any": "_builtins.object"}
_PASSED_AS_THEY_ARE = ("tensor", "int", "float", "bool", "str")

Spell = Callable[[str], str]  # How the file names one of Python's built-ins, which an op may shadow.


class Type(NamedTuple):
    element: str
    is_sequence: bool


class Parameter(NamedTuple):
    name: str
    type: Type
    casts: list[Type]
    annotation: str
    default: str | None
    follows_default: bool  # Then it defaults to None, which the op refuses.
    group: int | None
    leader: str | None  # The first tensor of its group, if that is another.
    is_tensor: bool
    is_optional: bool
    is_written: bool


class PythonOp(NamedTuple):
    op: Op
    function: str | None
    description: str | None
    parameters: list[Parameter]
    overwritten: tuple[int | None, ...]
    result: str
    is_random: bool
    runs_on_cpu: bool
    has_short_cut: bool
    builtin: Spell


def python_name(name: str) -> str:
    """Appends `_` to a keyword, as PEP 8 does. The package's own names start with `_`."""
    if name.startswith("_"):
        return f"arg{name}"
    return f"{name}_" if keyword.iskeyword(name) or name == "self" else name


def _type(dtype: DType) -> Type:
    return Type("int" if dtype.element is Element.TYPE_ID else str(dtype.element), bool(dtype.container))


def _annotation(type: Type, builtin: Spell) -> str:
    element = _ANNOTATIONS.get(type.element) or builtin("float" if type.element == "number" else type.element)
    return f"_Sequence[{element}]" if type.is_sequence else element


def _default(arg: Argument) -> str | None:
    if arg.default and arg.default.is_mstype:
        return f"_torch.{TORCH_DTYPES[arg.default.python.removeprefix('mstype.')]}"
    return arg.default.python if arg.default else None


def _parameters(op: Op, builtin: Spell) -> list[Parameter]:
    groups = {
        name: number
        for number, group in enumerate(op.signature.dtype_groups if op.signature else ())
        for name in group
    }
    taken = {arg.name for arg in op.args}
    leaders: dict[int, str] = {}
    parameters: list[Parameter] = []
    for index, arg in enumerate(op.args):
        name = python_name(arg.name)
        while name != arg.name and name in taken:
            name += "_"
        taken.add(name)
        type = Type("dtype", False) if arg.is_dtype else _type(arg.dtype)
        casts = [] if arg.is_dtype else [*map(_type, arg.type_cast)]
        choices = [*(_annotation(it, builtin) for it in (type, *casts)), *["None"] * arg.is_optional]
        group = groups.get(arg.name) if type == Type("tensor", False) else None
        leader = None if group is None else leaders.setdefault(group, name)
        parameters.append(
            Parameter(
                name=name,
                type=type,
                casts=casts,
                annotation=" | ".join(dict.fromkeys(choices)),
                default=_default(arg),
                follows_default=any(earlier.default for earlier in parameters),
                group=group,
                leader=None if leader == name else leader,
                is_tensor=type.element == "tensor",
                is_optional=arg.is_optional,
                is_written=index in op.written_arguments(),
            )
        )
    return parameters


def _has_short_cut(op: Op, parameters: list[Parameter]) -> bool:
    """Whether the kernel takes and gives just what the function does."""
    optional = {p.name for p in parameters if p.is_optional}
    return (
        not op.outputs[0].dtype.container
        and any(p.is_tensor and not p.is_optional for p in parameters)
        and all(p.type.element in _PASSED_AS_THEY_ARE for p in parameters)
        and not any(p.type.is_sequence or p.is_written or p.leader in optional for p in parameters)
    )


def _lower(op: Op, doc: Doc | None, functions: set[str]) -> PythonOp:
    def builtin(name: str) -> str:
        is_shadowed = name in functions or any(arg.name == name for arg in op.args)
        return f"_builtins.{name}" if is_shadowed else name

    results = {
        None: "_torch.Tensor",
        Container.TUPLE: f"{builtin('tuple')}[_torch.Tensor, ...]",
        Container.LIST: f"{builtin('list')}[_torch.Tensor]",
    }
    result = ", ".join(results[output.dtype.container] for output in op.outputs)
    parameters = _parameters(op, builtin)
    return PythonOp(
        op=op,
        function=python_name(op.function_name) if op.has_function else None,
        description=doc.description if doc else None,
        parameters=parameters,
        overwritten=tuple(op.index_of(output.inplace) if output.inplace else None for output in op.outputs),
        result=result if len(op.outputs) == 1 else f"{builtin('tuple')}[{result}]",
        is_random=dict(op.labels).get(RANDOM_LABEL) == "True",
        runs_on_cpu=op.dispatch is not None and Backend.CPU not in op.dispatch.unimplemented,
        has_short_cut=_has_short_cut(op, parameters),
        builtin=builtin,
    )


def python_file(renderer: Renderer, ops: Sequence[Op], docs: Mapping[str, Doc]) -> str:
    functions = {op.function_name for op in ops}
    return renderer.render(
        "torch_package.py.j2", ops=[_lower(op, docs.get(op.name), functions) for op in ops]
    )
