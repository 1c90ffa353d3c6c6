"""The Python package: a primitive and a function for each op, and their type stubs."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from opgen.diagnostics import Diagnostics, Note
from opgen.mindspore.model import Argument, Backend, Container, Doc, DType, Element, Op
from opgen.mindspore.releases.v2_10.registration import handler_of, registered_name, runs_kernel_on_cpu

if TYPE_CHECKING:
    from opgen.rendering import Renderer

_BUILTINS = ("int", "float", "bool", "str", "tuple", "list")
_ANNOTATIONS = {
    Element.TENSOR: "_Tensor",
    Element.TYPE_ID: "int",
    Element.NUMBER: "float",
    Element.ANY: "_Any",
}
_ACCESS = (("ref", "RW_REF"), ("read", "RW_READ"), ("write", "RW_WRITE"))


class Parameter(NamedTuple):
    """One argument, as Python sees it."""

    name: str
    arg: Argument
    default: str | None
    annotation: str
    handler: str | None
    access: str | None
    group: int | None
    is_written: bool


@dataclass(frozen=True, slots=True)
class PythonOp:
    op: Op
    class_name: str
    instance: str | None  # An op with `prim_init` arguments has no one instance.
    function: str | None
    description: str | None
    parameters: list[Parameter]
    function_parameters: list[Parameter]
    init_parameters: list[Parameter]
    call_parameters: list[Parameter]
    labels: dict[str, str]
    overwritten: list[int | None]  # For each output, the index of the argument that it is written to.
    result: str

    @property
    def marks_writes(self) -> bool:
        """See the note on writes in extension/mindspore/graph/writes.cc."""
        written = self.op.written_arguments()
        is_only_output = len(written) == 1 and self.overwritten == list(written)
        return bool(self.op.dispatch and written and not is_only_output)

    @property
    def runs_on_cpu(self) -> bool:
        return self.op.dispatch is None or Backend.CPU not in self.op.dispatch.unimplemented

    @property
    def exported(self) -> list[str]:
        of_class = [self.class_name, self.instance] if self.op.has_class else []
        return [name for name in (*of_class, self.function) if name]


def _legal(name: str) -> str:
    """Appends `_` to a keyword, as PEP 8 does. The package's own names start with `_`."""
    if name.startswith("_"):
        return f"arg{name}"
    return f"{name}_" if keyword.iskeyword(name) or name == "self" else name


def _annotation(dtype: DType) -> str:
    element = _ANNOTATIONS.get(dtype.element, str(dtype.element))
    forms = {None: element, Container.TUPLE: f"tuple[{element}, ...]", Container.LIST: f"list[{element}]"}
    return forms[dtype.container]


def _argument_annotation(arg: Argument) -> str:
    if arg.handler:  # What it accepts is up to the handler.
        return "_Any"
    choices = [*map(_annotation, (arg.dtype, *arg.type_cast)), *(["None"] if arg.is_optional else [])]
    return " | ".join(dict.fromkeys(choices))


def _parameters(op: Op) -> list[Parameter]:
    written = op.written_arguments()
    access = {name: rw for key, rw in _ACCESS for name in getattr(op.signature, key, ())}
    if op.dispatch:  # `inplace` implies `rw_write`.
        access |= {op.args[index].name: "RW_WRITE" for index in written}
    groups = {index: number for number, group in enumerate(op.dtype_groups()) for index in group}
    taken = {arg.name for arg in op.args}
    parameters = []
    for index, arg in enumerate(op.args):
        name = _legal(arg.name)
        while name != arg.name and name in taken:
            name += "_"
        taken.add(name)
        default = arg.default and ("_" if arg.default.is_mstype else "") + arg.default.python
        parameters.append(
            Parameter(
                name=name,
                arg=arg,
                default=default,
                annotation=_argument_annotation(arg),
                handler=handler_of(arg),
                access=access.get(arg.name),
                group=groups.get(index),
                is_written=index in written,
            )
        )
    return parameters


def _signature(parameters: Iterable[Parameter]) -> list[Parameter]:
    """A required parameter cannot follow a default, so it defaults to None, which the op refuses."""
    signature: list[Parameter] = []
    for parameter in parameters:
        needs_default = parameter.default is None and signature and signature[-1].default is not None
        signature.append(parameter._replace(default="None") if needs_default else parameter)
    return signature


def _labels(op: Op) -> dict[str, str]:
    labels = {}
    if op.dispatch and op.written_arguments():
        labels["side_effect_mem"] = "True"
    # See the note on sequences in extension/mindspore/graph/node.h.
    elements = {arg.dtype.element for arg in op.args if arg.dtype.container}
    if elements and Element.TENSOR not in elements and runs_kernel_on_cpu(op):
        labels["input_real_tuple"] = "True"
    return labels | dict(op.labels)


def _lower(op: Op, doc: Doc | None = None) -> PythonOp:
    parameters = _parameters(op)
    init_parameters = _signature(p for p in parameters if p.arg.prim_init)
    results = [_annotation(output.dtype) for output in op.outputs]
    return PythonOp(
        op=op,
        class_name=registered_name(op),
        instance=None if init_parameters else _legal(f"{op.name}_op"),
        function=_legal(op.function_name) if op.has_function else None,
        description=doc.description if doc else None,
        parameters=parameters,
        function_parameters=_signature(parameters),
        init_parameters=init_parameters,
        call_parameters=_signature(p for p in parameters if not p.arg.prim_init),
        labels=_labels(op),
        overwritten=[op.index_of(output.inplace) if output.inplace else None for output in op.outputs],
        result=results[0] if len(results) == 1 else f"tuple[{', '.join(results)}]",
    )


def check_python_names(ops: Sequence[Op], diagnostics: Diagnostics) -> None:
    owners: dict[str, Op] = {}
    for lowered in map(_lower, ops):
        op = lowered.op
        if keyword.iskeyword(lowered.class_name):
            message = f"Python cannot have a class named '{op.class_name}'; choose another with `class`"
            diagnostics.error(op.location, message)
        for name in filter(None, (lowered.class_name, lowered.instance, lowered.function)):
            if owner := owners.get(name):
                message = f"op '{op.name}' needs the Python name '{name}', which is taken"
                diagnostics.error(op.location, message, Note(owner.location, f"by op '{owner.name}'"))
            owners[name] = op


def python_files(
    renderer: Renderer, ops: Sequence[Op], docs: Mapping[str, Doc], release: str
) -> dict[str, str]:
    """Text by path within the package, which cannot be imported beside another `release` of MindSpore."""
    lowered = [_lower(op, docs.get(op.name)) for op in ops]
    shadowed = sorted({name for op in lowered for name in op.exported}.intersection(_BUILTINS))

    def spell(annotation: str) -> str:
        return re.sub(r"\w+", lambda word: "_builtins." * (word[0] in shadowed) + word[0], annotation)

    return {
        "__init__.py": renderer.render("package.py.j2", ops=lowered, release=release),
        "__init__.pyi": renderer.render("package.pyi.j2", ops=lowered, shadowed=shadowed, spell=spell),
    }
