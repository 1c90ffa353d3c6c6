"""Reads one op file into the model, reporting every mistake in it."""

from __future__ import annotations

import functools
import keyword
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TypeVar

from opgen.diagnostics import Diagnostic, Diagnostics, InputError, Note, Source, quoted
from opgen.mindspore import values
from opgen.mindspore.defaults import check_default
from opgen.mindspore.model import BACKENDS, Argument, Dispatch, Op, Output, Signature, default_class_name
from opgen.mindspore.op_checks import check_op
from opgen.nodes import Mapping, Node, Scalar
from opgen.yaml_loader import load_yaml

OP_KEYS = (
    *("args", "returns", "args_signature", "class", "function", "view", "dispatch", "labels"),
    *("graph_view", "non-differentiable", "bprop_expander", "composite", "gen_opapi"),
)
ARGUMENT_KEYS = ("dtype", "default", "prim_init", "type_cast", "arg_handler", "disable_tensor_to_scalar")
OUTPUT_KEYS = ("dtype", "inplace", "type_cast")
SIGNATURE_KEYS = ("rw_write", "rw_read", "rw_ref", "dtype_group")
NAMING_KEYS = ("name", "disable")
DISPATCH_KEYS = ("enable", "is_comm_op", *BACKENDS.values(), "InternalOpAscend", "meta")

MAX_ITEMS = 256  # Of arguments and of outputs. C++ promises no more parameters than this.

_NO_PREFIXES = ("none", "default", "true", "false", "yes", "no", "on", "off")

_T = TypeVar("_T")


def read_ops(source: Source, diagnostics: Diagnostics, for_builder: bool = False) -> list[Op]:
    """The file's sound ops. Raises InputError if it is no YAML mapping at all.

    `for_builder` reads them as CustomOpBuilder does, for which `dispatch` generates nothing.
    """
    root = load_yaml(source, diagnostics)
    if root is None:
        return []
    ops = []
    for name, body in root.as_mapping("an op file"):
        errors = diagnostics.error_count
        with diagnostics.recover():
            op = _OpReader(diagnostics).op(name, body)
            if for_builder and op.dispatch:
                op = replace(op, dispatch=None, claims_dispatch=op.dispatch.enabled)
            if diagnostics.error_count == errors:  # Else the op has gaps, and checks would blame those.
                check_op(op, diagnostics)
            if diagnostics.error_count == errors:
                ops.append(op)
    return ops


@functools.lru_cache(maxsize=1024)
def read_ops_once(path: str, text: str, for_builder: bool) -> tuple[tuple[Op, ...], tuple[Diagnostic, ...]]:
    """For a worker, whose actions read the same files. It is keyed on the text, and so never stale."""
    ops, found = [], Diagnostics()
    with found.recover():
        ops = read_ops(Source(path, text), found, for_builder)
    return tuple(ops), tuple(found)


class _OpReader:
    """A bad value is reported and replaced by a harmless one, so that the rest is still checked."""

    def __init__(self, diagnostics: Diagnostics) -> None:
        self._diagnostics = diagnostics

    def op(self, key: Scalar, node: Node) -> Op:
        name = self._attempt(key.text, values.key_identifier, key, "an op's name")
        what = f"op {key.describe()}"
        body = self._section(node, what, OP_KEYS)
        args = self._named_items(key, body, "args")
        outputs = self._named_items(key, body, "returns")
        names = [arg.text for arg, _ in args]
        class_name, has_class = self._naming(body, "class", default_class_name(name))
        function_name, has_function = self._naming(body, "function", name)
        return Op(
            name=name,
            class_name=class_name,
            function_name=function_name,
            has_class=has_class,
            has_function=has_function,
            args=tuple(filter(None, (self._attempt(None, self._argument, *item) for item in args))),
            outputs=tuple(
                filter(None, (self._attempt(None, self._output, *item, names) for item in outputs))
            ),
            signature=self._optional(body, "args_signature", None, self._signature, names),
            dispatch=self._attempt(None, self._dispatch, body) if "dispatch" in body else None,
            is_view=self._flag(body, "view"),
            is_graph_view=self._flag(body, "graph_view"),
            is_differentiable=not self._flag(body, "non-differentiable"),
            has_bprop_expander=not body.get("bprop_expander") or self._flag(body, "bprop_expander"),
            labels=self._optional(body, "labels", (), self._labels),
            location=key.location,
        )

    def _attempt(self, fallback: _T, read: Callable[..., _T], *arguments: object) -> _T:
        try:
            return read(*arguments)
        except InputError as error:
            self._diagnostics.add(error.diagnostic)
            return fallback

    def _optional(self, body: Mapping, key: str, fallback: _T, read: Callable[..., _T], *more: object) -> _T:
        node = body.get(key)
        return fallback if node is None else self._attempt(fallback, read, node, *more)

    def _flag(self, body: Mapping, key: str) -> bool:
        return key in body.entries and self._attempt(False, body.flag, key, self._diagnostics)

    def _section(self, node: Node, what: str, keys: Collection[str]) -> Mapping:
        section = node.as_mapping(what)
        section.warn_of_unknown_keys(keys, self._diagnostics)
        return section

    def _named_items(self, op: Scalar, body: Mapping, key: str) -> list[tuple[Scalar, Node]]:
        with self._diagnostics.recover():
            node = body.require(key, f"op {op.describe()}", op)
            items = [] if node.is_null else list(node.as_mapping(f"'{key}'"))
            for first, again in node.repeats if isinstance(node, Mapping) else ():
                # Worded as the loader's warning, so that it takes that one's place.
                lost = Note(first.location, f"this entry of '{key}' would be lost; rename one of them")
                self._diagnostics.error(again.location, f"key {again.describe()} is repeated", lost)
            if not items and key == "returns":
                raise InputError(body.entries[key][0].location, "'returns' must name at least one output")
            if len(items) > MAX_ITEMS:
                raise InputError(
                    items[MAX_ITEMS][0].location, f"'{key}' is over the limit of {MAX_ITEMS} entries"
                )
            return items
        return []

    def _argument(self, key: Scalar, node: Node) -> Argument:
        name = self._attempt(key.text, values.key_identifier, key, "an argument's name")
        what = f"argument {quoted(name)}"
        body = self._section(node, what, ARGUMENT_KEYS)
        default = body.entries.get("default")
        errors = self._diagnostics.error_count
        argument = Argument(
            name=name,
            default=default and self._attempt(None, values.default, default[1]),
            prim_init=self._flag(body, "prim_init"),
            type_cast=self._optional(body, "type_cast", (), values.dtypes),
            handler=self._optional(body, "arg_handler", None, _handler),
            takes_scalar_tensor=not self._flag(body, "disable_tensor_to_scalar"),
            dtype=values.dtype(body.require("dtype", what, key)),
            location=key.location,
        )
        if default and self._diagnostics.error_count == errors:
            check_default(argument, default[1], self._diagnostics)
        return argument

    def _output(self, key: Scalar, node: Node, arguments: list[str]) -> Output:
        name = self._attempt(key.text, values.key_identifier, key, "an output's name")
        what = f"output {quoted(name)}"
        body = self._section(node, what, OUTPUT_KEYS)
        inplace = self._optional(body, "inplace", None, _inplace, arguments)
        return Output(name, values.dtype(body.require("dtype", what, key)), inplace, key.location)

    def _naming(self, body: Mapping, key: str, default: str) -> tuple[str, bool]:
        section = self._optional(body, key, None, self._section, f"'{key}'", NAMING_KEYS)
        if section is None:
            return default, True
        name = self._optional(section, "name", default, values.identifier, f"a {key}'s name")
        return name, not self._flag(section, "disable")

    def _signature(self, node: Node, arguments: list[str]) -> Signature:
        body = self._section(node, "'args_signature'", SIGNATURE_KEYS)

        def names(key: str) -> tuple[str, ...]:
            return self._optional(body, key, (), values.argument_names, key, arguments)

        return Signature(
            write=names("rw_write"),
            read=names("rw_read"),
            ref=names("rw_ref"),
            dtype_groups=self._optional(body, "dtype_group", (), values.dtype_groups, arguments),
        )

    def _dispatch(self, op: Mapping) -> Dispatch:
        node = op.get("dispatch")
        if node is None:
            return Dispatch(enabled=False, is_comm_op=False, prefixes=(), unimplemented=())
        body = self._section(node, "'dispatch'", DISPATCH_KEYS)
        named = {backend: self._prefix(body, device) for backend, device in BACKENDS.items()}
        return Dispatch(
            enabled=self._flag(body, "enable"),
            is_comm_op=self._flag(body, "is_comm_op"),
            prefixes=tuple(item for item in named.items() if item[1] not in ("default", "None")),
            unimplemented=tuple(backend for backend, prefix in named.items() if prefix == "None"),
        )

    def _prefix(self, dispatch: Mapping, device: str) -> str:
        if device not in dispatch:
            return "default"
        key, node = dispatch.entries[device]
        choices = "write None for no class on this backend, or default for a generated body"
        if node.is_null:
            if isinstance(node, Scalar) and node.text:
                return "None"
            self._diagnostics.warn("doubtful-value", key.location, f"{device} is empty; {choices}")
            return "default"
        prefix = self._attempt("default", values.identifier, node, f"the prefix for {device}")
        if prefix.lower() in _NO_PREFIXES and prefix not in ("default", "None"):
            message = f"this asks for a function '{prefix}Customize'; {choices}"
            self._diagnostics.warn("doubtful-value", node.location, message)
        return prefix

    def _labels(self, node: Node) -> tuple[tuple[str, str], ...]:
        return tuple(
            (key.text, self._attempt("None", _label, value)) for key, value in node.as_mapping("'labels'")
        )


def _handler(node: Node) -> str:
    name = values.identifier(node, "'arg_handler'")
    if keyword.iskeyword(name) or name.startswith("__") or name in ("mstype", "self", "super"):
        raise InputError(
            node.location, f"'arg_handler' cannot be '{name}', which the Python code needs itself"
        )
    return name


def _inplace(node: Node, arguments: list[str]) -> str:
    return values.argument_name(node.as_text("'inplace'"), node, "inplace", arguments)


def _label(node: Node) -> str:
    """Labels are free attributes, so what is no literal is text."""
    try:
        return values.literal(node, "a label")
    except InputError:
        return ascii(node.as_text("a label"))
