"""Which aclnn call an op makes, and how a PyBoost class spells one that is stated."""

from __future__ import annotations

from typing import NamedTuple

from opgen.diagnostics import InputError
from opgen.mindspore.aclnn_calls import AclnnCall, Entry, Origin, Passed, Value, resolve
from opgen.mindspore.aclnn_syntax import ARRAY_TYPES, EntryError, parse_entry
from opgen.mindspore.model import Element, Op
from opgen.mindspore.pyboost.calls import Call
from opgen.mindspore.pyboost.release import Options

_TENSOR_TYPES = ("aclTensor", "aclTensorList")
_EMPTY = Value(Origin.CONSTANT, "empty sequence", "[]", constant=())


def entry_of(op: Op, options: Options) -> Entry:
    return options.aclnn.get(op.class_name) or Entry(f"aclnn{op.class_name}")


def aclnn_kernel(op: Op, options: Options) -> str:
    return parse_entry(entry_of(op, options).text).kernel


def aclnn_call(op: Op, options: Options, has_table: bool) -> AclnnCall:
    """MindSpore's own ops keep the launch that MindSpore gives them, unless their author states another."""
    entry, is_built_in = entry_of(op, options), op.name in options.replaces
    has_float = any(arg.dtype == (Element.FLOAT, None) for arg in op.args)
    if entry.is_from_cann and "(" not in entry.text and (is_built_in or not (has_table or has_float)):
        entry = Entry(entry.text)
    try:
        call = resolve(op, entry)
    except EntryError as error:  # The table's reader has found all others.
        raise InputError(op.location, f"by CANN's own header, {error}") from None
    if is_built_in and not call.is_stated:
        passed = [
            it._replace(otherwise=_EMPTY) if it.may_be_absent and "sequence" in it.value.kind else it
            for it in call.passed
        ]
        return call._replace(passed=passed, takes_strides=True, ambiguous="")
    # MindSpore's own launch has no null for these.
    has_nulls = any(it.may_be_absent and it.type in (*ARRAY_TYPES, "string") for it in call.passed)
    return call._replace(
        is_stated=call.is_stated or (has_table and has_nulls), takes_strides=call.takes_strides or is_built_in
    )


def call_in_graphs(op: Op, options: Options) -> AclnnCall:
    """For a view or a customize function, whose class no graph calls. Only a listed call renames it."""
    if "(" in entry_of(op, options).text:
        return aclnn_call(op, options, has_table=True)
    kernel, entry = f"aclnn{options.prefixed(op).class_name}", entry_of(op, options)
    if aclnn_kernel(op, options) == kernel and not entry.is_from_cann:
        return aclnn_call(op, options, has_table=True)
    call = resolve(op, Entry(kernel))
    return call._replace(passed=[it for it in call.passed if it.value.origin is not Origin.CUBE])


class Spelled(NamedTuple):
    locals: list[tuple[str, Passed]]  # A name for each value that is no tensor.
    nullable: list[str]  # Those of the locals that hold null or a value.
    launched: list[str]  # What LAUNCH_ACLNN is given.


def spell(aclnn: AclnnCall, call: Call, tensor_type: str) -> Spelled:
    spelled = Spelled([], [], [])
    for position, passed in enumerate(aclnn.passed, 1):
        if passed.type in _TENSOR_TYPES:
            spelled.launched.append(_tensors(passed, call, tensor_type))
            continue
        local = f"aclnn_value_{position}"
        is_nullable = passed.may_be_absent and passed.type in (*ARRAY_TYPES, "string")
        spelled.locals.append((local, passed))
        spelled.nullable.extend([local] if is_nullable else [])
        spelled.launched.append(f"{local}_or_null" if is_nullable else local)
    return spelled


def _tensors(passed: Passed, call: Call, tensor_type: str) -> str:
    def name(value: Value) -> str:
        if value.origin is Origin.NULL:
            return f"std::optional<{tensor_type}>()"
        if value.origin is Origin.OUTPUT:
            return "outputs" if passed.type == "aclTensorList" else f"outputs[{value.position}]"
        parameter = call.parameters[value.position]
        return parameter.unboxed if parameter.is_sequence else parameter.name

    first, other = name(passed.value), passed.otherwise
    if other is None or other.origin is Origin.NULL:
        return first
    if passed.type == "aclTensorList":
        return f"({first}.empty() ? {name(other)} : {first})"
    return f"({first} ? {first} : std::optional<{tensor_type}>({name(other)}))"
