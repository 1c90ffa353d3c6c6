"""Imports the generated Python against a stand-in for MindSpore that records what reaches it."""

import ast
import importlib.util
import inspect
import json
import sys
import types

import pytest

from harness.paths import CORPUS_SLIPS, ROOT

PACKAGE = "mindspore.ops.auto_generate"


class Inventing(types.ModuleType):
    """Has every attribute, as `invent` makes it from its name."""

    def __init__(self, name, invent):
        super().__init__(name)
        self.__path__, self._invent = [], invent

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return self._invent(name)


def primitive_class(name):
    return type(name, (), {"__call__": lambda _, *args: (name, args)})


@pytest.fixture
def load(monkeypatch):
    inventors = {
        "mindspore": None,
        "mindspore._c_expression": primitive_class,
        "mindspore.common": lambda _: Inventing("dtype", lambda name: f"mstype.{name}"),
        "mindspore.common._stub_tensor": lambda name: lambda result: (name, result),
        f"{PACKAGE}.gen_arg_handler": lambda name: lambda op, arg, value: (name, op, arg, value),
    }
    for name, invent in inventors.items():
        monkeypatch.setitem(sys.modules, name, Inventing(name, invent))

    def load(tree):
        for name in ("pyboost_inner_prim", "gen_extend_func"):
            path = tree / f"mindspore/python/mindspore/ops/auto_generate/{name}.py"
            spec = importlib.util.spec_from_file_location(f"{PACKAGE}.{name}", path)
            monkeypatch.setitem(sys.modules, spec.name, importlib.util.module_from_spec(spec))
            spec.loader.exec_module(sys.modules[spec.name])
            yield sys.modules[spec.name]

    return load


def expected_call(op, values):
    handled = [
        value
        if arg["handler"] in (None, "dtype_to_type_id")
        else (arg["handler"], op["name"], arg["name"], value)
        for arg, value in zip(op["args"], values, strict=True)
    ]
    return "_convert_stub", (f"{op['class_name']}Prim_", tuple(handled))


def call_everything(ops, inner, extended):
    """Calls each wrapper, and gives how many instances and functions there were."""
    instances = functions = 0
    for op in (op for op in ops.values() if op["dispatch"] and op["dispatch"]["enabled"]):
        values = [f"value of {arg['name']}" for arg in op["args"]]
        if any(arg["prim_init"] for arg in op["args"]):
            assert getattr(inner, f"{op['name']}_impl")(*values) == expected_call(op, values)
            instances += 1
        if op["has_function"] and op["function_name"].endswith("_ext"):
            function = getattr(extended, op["function_name"].removesuffix("_ext"))
            by_name = {arg["name"]: value for arg, value in zip(op["args"], values, strict=True)}
            assert function(*values) == function(**by_name) == expected_call(op, values)

            required = [
                value for arg, value in zip(op["args"], values, strict=True) if arg["default"] is None
            ]
            defaults = [arg["default"] for arg in op["args"][len(required) :]]
            defaults = [text if text.startswith("mstype.") else ast.literal_eval(text) for text in defaults]
            assert function(*required) == expected_call(op, required + defaults)
            functions += 1
    assert functions == sum(
        f.__module__ == extended.__name__ for _, f in inspect.getmembers(extended, inspect.isfunction)
    )
    return instances, functions


def test_every_wrapper_of_the_corpus_reaches_its_op(opgen, corpus, generated_corpus, load):
    ops = json.loads(opgen("dump", *CORPUS_SLIPS, corpus / "mindspore-2.4/yaml").stdout)
    assert call_everything(ops, *load(generated_corpus)) == (51, 43)


def test_every_wrapper_of_the_catalog_reaches_its_op(opgen, generated_catalog, load):
    ops = json.loads(opgen("dump", ROOT / "ops").stdout)
    assert min(call_everything(ops, *load(generated_catalog))) > 0


def test_a_function_only_calls_its_primitive(generated_catalog):
    """Graph mode parses the function. It applies the handlers itself, and has no stubs to convert."""
    text = next(generated_catalog.rglob("gen_extend_func.py")).read_text()
    bodies = [node.body for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)]
    for body in bodies:
        (call,) = (node for statement in body for node in ast.walk(statement) if isinstance(node, ast.Call))
        assert call.func.id.endswith(("_prim", "_impl"))
    assert bodies


def test_awkward_names_defaults_and_docs(opgen, load, tmp_path):
    description = 'Ends in a quote, after """ and a backslash \\ and \u00e9: "'
    (tmp_path / "and_ext_op.yaml").write_text(
        "and_ext:\n"
        "  args:\n"
        "    lambda: {dtype: int, default: 1}\n"
        "    self: {dtype: tensor}\n"
        "    to_pair: {dtype: int, default: 2, arg_handler: to_pair}\n"
        "  returns: {output: {dtype: tensor}}\n"
        "  dispatch: {enable: True}\n"
    )
    (tmp_path / "and_ext_doc.yaml").write_text(json.dumps({"and_ext": {"description": description}}))
    assert opgen("generate", f"--out={tmp_path}/out", tmp_path).status == 0
    _, extended = load(tmp_path / "out")
    assert str(inspect.signature(extended.and_)) == "(lambda_, self_, to_pair_=2)"
    assert extended.and_(5, "x") == (
        "_convert_stub",
        ("AndExtPrim_", (5, "x", ("to_pair", "and_ext", "to_pair", 2))),
    )
    assert inspect.getdoc(extended.and_).strip() == description
