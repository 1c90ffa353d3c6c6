"""A function that is rewritten for MindSpore's compiler still computes the same, in the same order."""

import ast
import runpy
import sys
from types import SimpleNamespace
from unittest import mock

import pytest

from harness.paths import ROOT

with mock.patch.dict(sys.modules, mindspore=SimpleNamespace(mutable=lambda value: value)):
    KEPT_CALLS = runpy.run_path(ROOT / "extension/mindspore/_support/kept_calls.py")

SOURCES = {
    "sequences": "def f(x):\n    a, *b = note(x), *[note(2), x + 1], note(3)\n    return [a, note(b)], b",
    "no return": "def f(x):\n    if x:\n        y: int = note(x)\n        note(y)",
    "loop": "def f(x):\n    while note(x) < 4:\n        y = note(x + 1)\n        x = y",
    "nested": "def f(x):\n    def g(y):\n        z = note(y)\n        return z, x\n    return g(note(5))",
    "attribute": "def f(x):\n    return note(memoryview(b'ab')).shape, note(x).real",
    "index": "def f(x):\n    return Indexed()[note(x), 1:], Indexed()[note(x), 2]",
    "short circuit": "def f(x):\n    return x or (note(1), note(2)), (note(3),) if x else note(4)",
    "lambdas": "def f(x):\n    g = lambda y=note(2): lambda: note(x + y)\n    return g()(), g(5)()",
    "comprehension": "def f(x):\n    y = [(lambda: note(i))() for i in (x, 2)]\n    return y",
    "default": "def f(x):\n    return [(lambda i=i: note(i))() for i in map(lambda i: i + 1, (x, 2))]",
    "lambda": "f = lambda x: (note(x), note(2))[0]",
}


class Indexed:
    def __getitem__(self, index):
        return index


def outcome(tree):
    notes = []
    names = {"note": lambda value: notes.append(value) or value, "Indexed": Indexed, **KEPT_CALLS["HELPERS"]}
    exec(compile(tree, "<test>", "exec"), names)
    return names["f"](1), notes


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_it_computes_the_same(source):
    tree = ast.parse(source)
    rewritten = KEPT_CALLS["keeping_calls"](tree)
    assert outcome(rewritten) == outcome(ast.parse(source))
    assert ast.dump(rewritten) != ast.dump(tree) == ast.dump(ast.parse(source))


@pytest.mark.parametrize("body", ["note(x)", "unread = note(x)", "y = note(x); y = 1; y", "x = note(x)"])
def test_what_the_compiler_keeps_stays_as_it_is(body):
    tree = ast.parse(f"def f(x):\n    {body}\n    return True")
    assert ast.dump(KEPT_CALLS["keeping_calls"](tree)) == ast.dump(tree)
