"""What an op's YAML may say that means nothing in PyTorch."""

from __future__ import annotations

import keyword
from collections.abc import Iterator, Sequence

from opgen.diagnostics import Diagnostics, Location, Note
from opgen.mindspore.model import BACKENDS, DTYPE_HANDLER, Argument, Backend, Element, Op
from opgen.torch.python_file import RANDOM_LABEL, TORCH_DTYPES, python_name

# A write needs no label in PyTorch, and does no harm with one.
_LABELS = (RANDOM_LABEL, "side_effect_mem")


def check_ops(ops: Sequence[Op], diagnostics: Diagnostics) -> None:
    owners: dict[str, Op] = {}
    for op in ops:
        for location, message in _problems(op):
            diagnostics.error(location, message)
        name = python_name(op.function_name)
        if op.has_function and (owner := owners.setdefault(name, op)) is not op:
            message = f"op '{op.name}' needs the Python name '{name}', which is taken"
            diagnostics.error(op.location, message, Note(owner.location, f"by op '{owner.name}'"))


def _problems(op: Op) -> Iterator[tuple[Location, str]]:
    yield from ((op.location, f"op '{op.name}' {problem}") for problem in _of_op(op))
    yield from ((arg.location, f"'{arg.name}' {problem}") for arg in op.args for problem in _of_argument(arg))


def _of_op(op: Op) -> Iterator[str]:
    # `name` is an attribute of each namespace in torch.ops.
    if keyword.iskeyword(op.name) or op.name == "name" or op.name.startswith("__"):
        yield "cannot have that name in torch.ops; rename it. `function: {name: ...}` names its function"
    if op.dispatch is None:
        yield "needs `dispatch: {enable: True}`, as in PyTorch each op has an infer and a kernel function"
        return
    if op.is_view or op.is_graph_view:
        yield "is a view, which a PyTorch extension cannot make"
    if op.dispatch.is_comm_op:
        yield "is a communication op, which an extension cannot have"
    for backend, prefix in op.dispatch.prefixes:
        if backend is not Backend.GPU:
            yield f"has `{BACKENDS[backend]}: {prefix}`, but a customize function is MindSpore's"
    for label, _ in op.labels:
        if label not in _LABELS:
            yield f"has the label '{label}', which means nothing in PyTorch"


def _of_argument(arg: Argument) -> Iterator[str]:
    if arg.handler and not arg.is_dtype:
        yield f"has the `arg_handler` '{arg.handler}', which is a function of MindSpore's"
    elif arg.dtype.element is Element.TYPE_ID and not arg.is_dtype:
        yield f"is MindSpore's number for a dtype; add `arg_handler: {DTYPE_HANDLER}` to take a torch.dtype"
    elif arg.default and not arg.is_optional and (arg.is_dtype or arg.default.is_mstype):
        is_known = arg.is_dtype and arg.default.python.removeprefix("mstype.") in TORCH_DTYPES
        if not is_known:
            yield f"has the default {arg.default.python}, which stands for no dtype that a kernel can take"
