"""What an op passes to its aclnn kernel, from its entry in the table and the kernel's declaration."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from opgen.diagnostics import did_you_mean
from opgen.mindspore.aclnn_syntax import (
    ARRAY_TYPES,
    INTEGER_TYPES,
    POINTER_TYPES,
    Constant,
    EntryError,
    Form,
    Item,
    Term,
    parse_entry,
)
from opgen.mindspore.model import DType, Element, Op, Word

# Their kernels take the precision of the cube unit last, without the table saying so.
_CUBE_CLASSES = frozenset(("Bmm", "Baddbmm", "MatMulExt", "Mv"))
_CUBE = "cube_math_type"
_NULLS = ("null", "nullptr", "None")

_INTEGERS = ("int64_t", *(name for name in INTEGER_TYPES if name != "int64_t"))
# The types that a value can become. Unless a header or the table says otherwise, it becomes the first.
_BECOMES = {
    "tensor": ("aclTensor",),
    "sequence of tensors": ("aclTensorList",),
    "int": (*_INTEGERS, "float", "double", "aclScalar"),
    "float": ("float", "double", "aclScalar"),
    "bool": ("bool", *_INTEGERS, "aclScalar"),
    "number": ("aclScalar", "float", "double"),
    "str": ("string",),
    "dtype": ("aclDataType",),
    "sequence of ints": ("aclIntArray",),
    "sequence of floats": ("aclFloatArray",),
    "sequence of bools": ("aclBoolArray",),
    "empty sequence": ARRAY_TYPES,
    "null": (*POINTER_TYPES, "aclDataType"),
    "math type": ("int8_t", *_INTEGERS),
    "result": ("bool", *_INTEGERS, "float", "double", "aclScalar", "string", *ARRAY_TYPES),
}
# These change a value's meaning, so only the table can ask for them.
_BECOMES_IF_STATED = {"tensor": ("aclDataType", "aclIntArray"), "int": ("aclIntArray",)}


class Entry(NamedTuple):
    """All that the table and the headers say of one class. It goes through JSON."""

    text: str
    declared: Sequence[Sequence[str]] | None = None  # The type and the name of each parameter of the kernel.
    is_from_cann: bool = False  # No header of the author's declares it.


class Origin(Word):
    ARGUMENT = "argument"
    OUTPUT = "output"
    CONSTANT = "constant"
    FUNCTION = "function"
    CUBE = "cube"
    NULL = "null"


class Value(NamedTuple):
    origin: Origin
    kind: str  # A key of _BECOMES, unless aclnn has no type for it.
    name: str
    position: int = -1  # Among the op's arguments or outputs.
    is_optional: bool = False
    constant: Constant = 0
    operands: tuple[Value, ...] = ()

    def __str__(self) -> str:
        return (
            f"{self.name}({', '.join(map(str, self.operands))})"
            if self.origin is Origin.FUNCTION
            else self.name
        )


class Passed(NamedTuple):
    type: str
    value: Value
    otherwise: Value | None = None  # For None.

    def __str__(self) -> str:
        return f"{self.value} or {self.otherwise}" if self.otherwise else str(self.value)

    @property
    def values(self) -> list[Value]:
        return [self.value, self.otherwise] if self.otherwise else [self.value]

    @property
    def may_be_absent(self) -> bool:
        last = self.values[-1]
        return last.is_optional or last.origin is Origin.NULL


class AclnnCall(NamedTuple):
    kernel: str
    passed: list[Passed]
    takes_strides: bool
    is_stated: bool  # By the table or a header. Else it is the op's arguments and then its new outputs.
    ambiguous: str = ""  # An argument that may be a float or a double.
    impossible: str = ""  # An argument for which aclnn has no type.

    @property
    def functions(self) -> list[Passed]:
        """Each of the author's functions once, with the type of its result."""
        found = (Passed(it.type, value) for it in self.passed for value in it.values)
        return list({it.value.name: it for it in found if it.value.origin is Origin.FUNCTION}.values())


def takes_cube_math_type(op: Op) -> bool:
    return op.class_name in _CUBE_CLASSES


def resolve(op: Op, entry: Entry) -> AclnnCall:
    """Raises EntryError, whose offset is in the entry's text."""
    kernel, items, takes_strides = parse_entry(entry.text)
    resolver = _Resolver(op, kernel, is_listed=items is not None)
    choices = [resolver.choice(item) for item in items] if items is not None else resolver.usual_choices()
    declared = entry.declared
    if declared is not None:
        resolver.check_count_and_order(choices, declared)
    elif items is None:
        unknown = [value.name for _, value, _ in choices if value.kind not in _BECOMES]
        passed = [] if unknown else [Passed(_BECOMES[value.kind][0], value) for _, value, _ in choices]
        ambiguous = [it.value.name for it in passed if it.value.kind == "float"]
        return AclnnCall(kernel, passed, takes_strides, False, "".join(ambiguous[:1]), "".join(unknown[:1]))
    types = [None] * len(choices) if declared is None else [type for type, _ in declared]
    passed = [resolver.typed(*choice, type) for choice, type in zip(choices, types, strict=True)]
    resolver.check_whole(passed)
    return AclnnCall(kernel, passed, takes_strides, is_stated=True)


def _kind_of(dtype: DType) -> str:
    element = "int" if dtype.element is Element.TYPE_ID else str(dtype.element)
    return f"sequence of {element}s" if dtype.container else element


def _kind_of_constant(term: Term) -> str:
    if not isinstance(term.constant, tuple):
        return type(term.constant).__name__
    kinds = {type(item).__name__ for item in term.constant}
    if len(kinds) > 1 and "bool" in kinds:
        raise EntryError(term.offset, "a sequence cannot have both booleans and numbers")
    return f"sequence of {min(kinds)}s" if kinds else "empty sequence"


def _a(kind: str) -> str:
    return f"an {kind}" if kind[0] in "aeiou" else f"a {kind}"


_Choice = tuple[Item, Value, Value | None]


class _Resolver:
    def __init__(self, op: Op, kernel: str, is_listed: bool) -> None:
        self._op, self._kernel, self._is_listed = op, kernel, is_listed
        self._arguments = [
            Value(
                Origin.ARGUMENT,
                "dtype" if arg.is_dtype else _kind_of(arg.dtype),
                arg.name,
                index,
                arg.is_optional,
            )
            for index, arg in enumerate(op.args)
        ]
        self._outputs = [
            self._arguments[op.index_of(out.inplace)]
            if out.inplace
            else Value(Origin.OUTPUT, _kind_of(out.dtype), out.name, index)
            for index, out in enumerate(op.outputs)
        ]
        self._cube = Value(Origin.CUBE, "math type", _CUBE)

    def usual_choices(self) -> list[_Choice]:
        values = self._arguments + [value for value in self._outputs if value.origin is Origin.OUTPUT]
        values += [self._cube] if takes_cube_math_type(self._op) else []
        return [(Item(Term(Form.NAME, 0, value.name)), value, None) for value in values]

    def choice(self, item: Item) -> _Choice:
        value = self._value(item.term)
        if item.otherwise and not value.is_optional:
            raise EntryError(item.otherwise.offset, f"'{value}' is never None, so it needs no `or`")
        return item, value, self._value(item.otherwise) if item.otherwise else None

    def _value(self, term: Term) -> Value:
        if term.form is Form.CONSTANT:
            return Value(Origin.CONSTANT, _kind_of_constant(term), term.name, constant=term.constant)
        if term.form is Form.FUNCTION:
            return Value(
                Origin.FUNCTION, "result", term.name, operands=tuple(map(self._operand, term.operands))
            )
        outputs = {out.name: value for out, value in zip(self._op.outputs, self._outputs, strict=True)}
        known = {_CUBE: self._cube, **{name: Value(Origin.NULL, "null", "null") for name in _NULLS}} | outputs
        arguments = {value.name: value for value in self._arguments}
        if term.name in arguments and outputs.get(term.name, arguments[term.name]) != arguments[term.name]:
            raise EntryError(
                term.offset, f"'{term.name}' is both an argument and an output; rename the output"
            )
        if found := (known | arguments).get(term.name):
            return found
        hint = did_you_mean(term.name, known | arguments)
        raise EntryError(term.offset, f"op '{self._op.name}' has no argument or output '{term.name}'{hint}")

    def _operand(self, term: Term) -> Value:
        value = self._value(term)
        if (
            value.origin is not Origin.ARGUMENT
            or value.kind in ("dtype", "sequence of tensors")
            or value.kind not in _BECOMES
        ):
            raise EntryError(
                term.offset, f"a function of yours cannot take '{term.name}'; see the manual's page on Ascend"
            )
        return value

    def check_count_and_order(self, choices: list[_Choice], declared: Sequence[Sequence[str]]) -> None:
        ours, theirs = [str(value) for _, value, _ in choices], [name or type for type, name in declared]
        is_shuffled = not self._is_listed and ours != theirs and sorted(ours) == sorted(theirs)
        if len(ours) != len(theirs) or is_shuffled:
            taken, given, op = ", ".join(theirs), ", ".join(ours), self._op
            message = f"{self._kernel} takes ({taken}), but op '{op.name}' passes ({given})"
            remedy = f"; list them in the aclnn table, as `{op.class_name}: {self._kernel}(...)`"
            raise EntryError(0, message if self._is_listed else message + remedy)

    def typed(self, item: Item, value: Value, otherwise: Value | None, declared: str | None) -> Passed:
        offset = item.term.offset
        if declared and item.type not in (None, declared):
            raise EntryError(
                offset, f"the header of {self._kernel} declares {_a(declared)} here, not {_a(str(item.type))}"
            )
        type = declared or item.type
        if type is None and value.kind in ("float", "result", "empty sequence"):
            example = (
                "double" if value.kind == "float" else "int64_t" if value.kind == "result" else "aclIntArray"
            )
            remedy = (
                f"state its type, as in `{example}({value})`, or name the kernel's header in `aclnn_headers`"
            )
            raise EntryError(offset, f"{self._kernel} may take '{value}' in several ways; {remedy}")
        type = type or _BECOMES.get(value.kind, ("value",))[0]
        self._check_fits(value, type, offset, is_stated=item.type is not None)
        if otherwise and item.otherwise:
            self._check_fits(otherwise, type, item.otherwise.offset, is_stated=True)
        return Passed(type, value, otherwise)

    def _check_fits(self, value: Value, type: str, offset: int, is_stated: bool) -> None:
        on_request = _BECOMES_IF_STATED.get(value.kind, ())
        is_unwritten = value.origin is Origin.OUTPUT and type == "aclIntArray"
        if is_unwritten or type not in _BECOMES.get(value.kind, ()) + (on_request if is_stated else ()):
            hint = (
                f"; if that is meant, write `{type}({value})`"
                if type in on_request and not is_unwritten
                else ""
            )
            message = f"op '{self._op.name}' cannot pass '{value}', {_a(value.kind)}, as {_a(type)}"
            raise EntryError(offset, f"{message} to {self._kernel}{hint}")
        if value.origin is Origin.CONSTANT and (
            type in INTEGER_TYPES or value.kind.endswith(("int", "ints"))
        ):
            whole = type if type in INTEGER_TYPES else "int64_t"
            bits = int(whole.removesuffix("_t").partition("int")[2])
            lowest, limit = (0, 2**bits) if whole.startswith("u") else (-(2 ** (bits - 1)), 2 ** (bits - 1))
            numbers = value.constant if isinstance(value.constant, tuple) else (value.constant,)
            if not all(lowest <= int(number) < min(limit, 2**63) for number in numbers):
                raise EntryError(offset, f"{value} does not fit {_a(whole)}")

    def check_whole(self, passed: list[Passed]) -> None:
        tensors = {it.value for it in passed if it.type in ("aclTensor", "aclTensorList")}
        for written in (self._arguments[index] for index in self._op.written_arguments()):
            if written not in tensors and written.kind.endswith(("tensor", "tensors")):
                raise EntryError(
                    0, f"op '{self._op.name}' writes to '{written}', so {self._kernel} must be passed it"
                )
        if not self._op.written_arguments() and not any(value in tensors for value in self._outputs):
            raise EntryError(0, f"{self._kernel} must be passed an output of op '{self._op.name}'")
        results: dict[str, tuple[str, tuple[Value, ...]]] = {}
        for type, value in (
            (it.type, value) for it in passed for value in it.values if value.origin is Origin.FUNCTION
        ):
            if results.setdefault(value.name, (type, value.operands)) != (type, value.operands):
                raise EntryError(0, f"'{value.name}' is called in two ways; give each a function of its own")
