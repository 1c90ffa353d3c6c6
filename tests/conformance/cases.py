"""Reads cases.txt, for the runtimes that Python drives."""

import ast
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class View(NamedTuple):
    storage: str
    shape: tuple
    strides: tuple | None = None  # None for all of the storage, in row-major order.
    offset: int = 0


class DType(NamedTuple):
    name: str


@dataclass
class Case:
    name: str = ""
    storages: dict = field(default_factory=dict)  # A dtype and values, by name.
    op: str = ""
    arguments: tuple = ()
    outputs: list = field(default_factory=list)  # A dtype, a shape and values for each.
    leaves: dict = field(default_factory=dict)
    error: tuple | None = None  # The name of an exception, and a part of its text.

    def views(self):
        """Each once, in order."""
        flat = [
            item
            for argument in self.arguments
            for item in (argument if type(argument) is tuple else [argument])
        ]
        return list(dict.fromkeys(item for item in flat if isinstance(item, View)))

    def expected_storages(self):
        return {name: self.leaves.get(name, values) for name, (_, values) in self.storages.items()}


def _integers(text):
    return tuple(int(number) for number in text.strip("[]").split(",") if number)


def _argument(case, word, words):
    if word == "(":
        return tuple(_argument(case, item, words) for item in iter(words.__next__, ")"))
    if word.startswith("'"):
        return word[1:]
    if word.startswith("dtype."):
        return DType(word.removeprefix("dtype."))
    name, *layout = word.split(":")
    if name not in case.storages:
        return ast.literal_eval(word)
    if len(layout) == 3:
        return View(name, _integers(layout[0]), _integers(layout[1]), int(layout[2]))
    shape = _integers(layout[0]) if layout else (len(case.storages[name][1]),)
    assert math.prod(shape) == len(case.storages[name][1])
    return View(name, shape)


def _case(lines, is_ascend):
    case = Case()
    for verb, *words in (line.split() for line in lines):
        if verb == "case":
            case.name = " ".join(words)
        elif verb == "let":
            case.storages[words[0]] = words[1], [float(word) for word in words[2:]]
        elif verb == "call":
            case.op, rest = words[0], iter(words[1:])
            case.arguments = tuple(_argument(case, word, rest) for word in rest)
        elif verb == "gives":
            case.outputs.append((words[0], _integers(words[1]), [float(word) for word in words[2:]]))
        elif verb == "leaves":
            case.leaves[words[0]] = [float(word) for word in words[1:]]
        elif verb == "raises":
            case.error = words[0], " ".join(words[1:])
        elif is_ascend:
            assert (verb, words[0]) == ("on-ascend", "raises")
            case.error = words[1], " ".join(words[2:])
    return case


def read_cases(is_ascend):
    paragraphs = Path(__file__).with_name("cases.txt").read_text(encoding="utf-8").split("\n\n")
    return [_case(text.splitlines(), is_ascend) for text in paragraphs if not text.startswith("#")]
