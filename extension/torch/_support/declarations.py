"""What an op's YAML says, and its schemas in PyTorch's notation."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

_PUBLIC_TYPES = {"tensor": "Tensor", "int": "SymInt", "number": "Scalar", "dtype": "ScalarType"}
# The stable interface has no Scalar. See kernels.encode.
_KERNEL_TYPES = {"tensor": "Tensor", "number": "int[]", "dtype": "int"}


@dataclass(frozen=True)
class Type:
    element: str
    is_sequence: bool = False

    def __str__(self) -> str:
        return f"a sequence of {self.element}s" if self.is_sequence else self.element


@dataclass(frozen=True)
class Argument:
    name: str
    type: Type
    casts: tuple[Type, ...] = ()
    default: Any = ...  # That is, none.
    group: int | None = None
    is_written: bool = False


@dataclass(frozen=True)
class Declaration:
    name: str
    arguments: tuple[Argument, ...]
    overwritten: tuple[int | None, ...]  # For each output, the argument that it is written to.
    sequence: type | None = None  # `tuple` or `list`, if it returns a sequence.
    function: str = ""  # Empty if it has none.
    is_differentiable: bool = True
    is_random: bool = False
    runs_on_cpu: bool = True

    @property
    def written(self) -> list[int]:
        return [index for index, argument in enumerate(self.arguments) if argument.is_written]

    def schema(self, is_public: bool) -> str:
        """It returns no tensor that it writes, as PyTorch's compilers refuse such an op."""
        parameters, has_default = [], is_public
        for index, argument in reversed(list(enumerate(self.arguments))):
            element = argument.type.element
            text = (_PUBLIC_TYPES if is_public else _KERNEL_TYPES).get(element, element)
            text += f"(a{index}!)" * argument.is_written + "[]" * argument.type.is_sequence
            default = _spelled(argument.default, argument.type)
            has_default = has_default and default is not None
            optional = "?" * (argument.default is None)
            parameters.append(f"{text}{optional} {argument.name}" + f"={default}" * has_default)
        results = "Tensor[]" if self.sequence else ", ".join(["Tensor"] * self.overwritten.count(None))
        return f"{self.name}({', '.join(reversed(parameters))}) -> ({results})"

    def new_outputs(self, result: Any) -> list[Any]:
        """What an op with that schema returned, as a list."""
        return [] if result is None else list(result) if isinstance(result, (tuple, list)) else [result]

    def as_schema_says(self, outputs: list[Any]) -> Any:
        return outputs if self.sequence else tuple(outputs) if len(outputs) > 1 else next(iter(outputs), None)

    def as_yaml_says(self, outputs: list[Any], arguments: Any) -> Any:
        if self.sequence:
            return self.sequence(outputs)
        new = iter(outputs)
        results = [next(new) if index is None else arguments[index] for index in self.overwritten]
        return tuple(results) if len(results) > 1 else results[0]


def _spelled(default: Any, declared: Type) -> str | None:
    """None if a schema cannot say it. The op's function has the default all the same."""
    if default is None:
        return "None"
    if declared.is_sequence:
        if not isinstance(default, (tuple, list)):
            return None
        items = [_spelled(item, Type(declared.element)) for item in default]
        return None if None in items else f"[{','.join(map(str, items))}]"
    if declared.element == "str":
        return (
            f"'{default}'" if isinstance(default, str) and default.isascii() and default.isalnum() else None
        )
    kind = type(default).__name__
    fits = kind == declared.element or (declared.element == "number" and kind in ("int", "float", "bool"))
    return (
        repr(default) if fits and kind != "dtype" and math.isfinite(default) and abs(default) < 1e15 else None
    )
