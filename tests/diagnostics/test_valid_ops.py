"""Seeded: any valid op gives C++ that compiles and Python that parses, whatever its names and texts."""

import ast
import json
import keyword
import random
import re

import pytest

from harness.compiler import compiler, including
from harness.paths import ROOT
from opgen.cpp_keywords import KEYWORDS
from opgen.mindspore.pyboost.options import can_name_module

DEFAULTS = {
    "tensor": ["None"],
    "int": ["None", "-1", "0x10"],
    "TypeId": ["None", "mstype.float32"],
    "float": ["None", "1e-5", "1e999"],
    "bool": ["None", "True", "false"],
    "str": ["None", "'*/ \"\\\\ \\n'", "'é'"],
    "number": ["None", "1"],
    **{f"{c}[{e}]": ["None", "()"] for c in ("tuple", "list") for e in ("tensor", "int", "float", "bool")},
}
TEXTS = ['"""', "'''", "\\", "*/", "\\N{x}", '"', "\0", "\r", "\n", "{{ x }}", "??/", "中文", "\u2028", "ok"]


def random_op(rng, names, shape):
    """`shape` is one of kernel, view, inplace, customize and plain."""
    args = {"first": {"dtype": "tensor"}} if shape in ("view", "inplace") else {}
    for name in names:
        dtype = rng.choice(list(DEFAULTS))
        args[name] = {"dtype": dtype, "prim_init": rng.random() < 0.1}
        if rng.random() < 0.4:
            args[name]["default"] = rng.choice(DEFAULTS[dtype])
        if rng.random() < 0.3:
            args[name]["arg_handler"] = rng.choice(["dtype_to_type_id", "to_pair", "input"])
    outputs = rng.choice([["tensor"], ["tensor"] * 3, ["tuple[tensor]"], ["list[tensor]"]])
    op = {"args": args, "returns": {f"out{i}": {"dtype": dtype} for i, dtype in enumerate(outputs)}}
    if shape == "inplace":
        op["returns"] = {"out": {"dtype": "tensor", "inplace": "first"}}
    if 2 <= len(names) <= 8:
        op["args_signature"] = {"rw_read": names[:1], "dtype_group": f"({', '.join(rng.sample(names, 2))})"}
    if shape != "plain":
        choices = ["Hand", "default", "None"] if shape == "customize" else ["default"]
        op["dispatch"] = {
            "enable": True,
            **{device: rng.choice(choices) for device in ("Ascend", "GPU", "CPU")},
        }
    return op | {"view": shape == "view"}


def generate(opgen, folder, ops, docs=None, flags=("--hook_headers",)):
    (folder / "all_op.yaml").write_text(json.dumps(ops, indent=1))
    (folder / "all_doc.yaml").write_text(json.dumps(docs or {}))
    return opgen("generate", "--strict", *flags, "--format=json", f"--out={folder}/out", folder)


def check_output(out):
    """One translation unit takes the whole op layer. The bindings need a real MindSpore."""
    compiler(out, "-fsyntax-only", text=including((out / "mindspore/ops").rglob("*.cc")))
    for path in out.rglob("*.py"):
        compile(path.read_bytes(), path, "exec")


@pytest.fixture(scope="module")
def hostile_names(opgen, tmp_path_factory):
    """Keywords, every word that the templates write, and every macro that their output sees."""
    out = tmp_path_factory.mktemp("catalog")
    assert opgen("generate", "--hook_headers", f"--out={out}", ROOT / "ops").status == 0
    macros = compiler(out, "-E", "-dM", text=including((out / "mindspore/ops").rglob("*.cc")))
    templates = "".join(path.read_text() for path in (ROOT / "templates/mindspore").rglob("*.j2"))
    code = re.sub(r'\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|//.*|".*?"', " ", templates)
    words = re.findall(r"\b[A-Za-z_]\w*", code) + re.findall(r"(?m)^#define (\w+) ", macros)
    odd = [
        "_",
        "__",
        "_1",
        "x",
        "x_",
        "x_value",
        "x_ready",
        "x_vector",
        "arg_int",
        "null",
        "__class__",
        "super",
    ]
    return sorted({*words, *KEYWORDS, *keyword.kwlist, *odd} - {"first"})


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.full) for seed in (1, 2, 3))])
def test_random_ops_with_hostile_arguments_and_docs(opgen, hostile_names, tmp_path, seed):
    rng = random.Random(seed)
    # Generated code renames all that start otherwise by one rule, so a sample of those will do.
    small = [name for name in hostile_names if name[0].islower() or name in keyword.kwlist]
    names = sorted({*small, *rng.sample(hostile_names, 30), "_", "__", "_1", "__class__"})
    rng.shuffle(names)
    plans = [(names[start : start + 24], "kernel") for start in range(0, len(names), 24)]
    for shape in ("view", "inplace", "customize", "plain", "kernel"):
        plans += [(rng.sample(names, count), shape) for count in (0, 2, 8)]
    ops = {f"op{index}_ext": random_op(rng, *plan) for index, plan in enumerate(plans)}
    docs = {name: {"description": f"a{''.join(rng.choices(TEXTS, k=4))}"} for name in ops}

    result = generate(opgen, tmp_path, ops, docs)

    assert result.status == 0, result.stderr
    check_output(tmp_path / "out")
    module = ast.parse(next(tmp_path.rglob("gen_extend_func.py")).read_bytes())
    functions = {f"{node.name}_ext": node for node in module.body if isinstance(node, ast.FunctionDef)}
    assert functions.keys() == {name for name, op in ops.items() if "dispatch" in op}
    for name, function in functions.items():
        assert ast.get_docstring(function, clean=False).split() == docs[name]["description"].split()
        assert len(function.args.args) == len(ops[name]["args"])


@pytest.mark.full
def test_a_hostile_class_name_is_refused_by_name_or_works(opgen, hostile_names, tmp_path):
    rng = random.Random(0)
    ops = {
        f"op{index}": random_op(rng, ["x"], "inplace") | {"class": {"name": name}}
        for index, name in enumerate(hostile_names)
    }
    messages = " ".join(item["message"] for item in json.loads(generate(opgen, tmp_path, ops).stderr))
    refused = set(re.findall(r"class (?:named )?'(\w+)'", messages))
    ops = {name: op for name, op in ops.items() if op["class"]["name"] not in refused | {"null", "NULL"}}
    assert len(ops) > 20

    result = generate(opgen, tmp_path, ops)

    assert result.status == 0, result.stderr
    check_output(tmp_path / "out")


EXTENSION = ("--target=mindspore-2.10", "--module=m", "--allow=unusable-op")


def compile_tables(out, *arguments, more=""):
    """An extension's tables include nothing of MindSpore. Its typed classes do, so they are left out."""
    includes = (f"-I{out}/include", f"-I{ROOT}/kernel/include")
    return compiler(out, *includes, *arguments, text=including(out.rglob("op_def.cc")) + more)


def test_an_extension_with_hostile_argument_class_and_op_names(opgen, hostile_names, tmp_path):
    rng = random.Random(0)
    names = [name for name in hostile_names if name[0].islower()] + rng.sample(hostile_names, 30)
    names = sorted({*names})
    ops = {f"op{at}": random_op(rng, names[at : at + 24], "kernel") for at in range(0, len(names), 24)}
    classes = [name for name in hostile_names if re.fullmatch("[A-Z][A-Za-z]*", name)]
    plain = {"args": {}, "returns": {"y": {"dtype": "tensor"}}, "dispatch": {"enable": True}}
    ops |= {f"class{index}": plain | {"class": {"name": name}} for index, name in enumerate(classes)}
    ops |= {
        name: plain | {"class": {"name": f"C{index}"}} for index, name in enumerate(rng.sample(names, 40))
    }

    # Checks come in rounds, and each error points at an op that is then left out.
    while (result := generate(opgen, tmp_path, ops, flags=EXTENSION)).status:
        lines = (tmp_path / "all_op.yaml").read_text().split("\n")
        for error in json.loads(result.stderr):
            name = next(line for line in reversed(lines[: error["line"]]) if line.startswith(' "')).split(
                '"'
            )[1]
            assert not re.fullmatch(r"op\d+", name), error
            ops.pop(name, None)

    assert len(ops) > 100
    compile_tables(tmp_path / "out", "-fsyntax-only")
    for path in (tmp_path / "out").rglob("*.py*"):
        compile(path.read_bytes(), path, "exec")


def test_a_module_name_is_refused_or_can_be_a_namespace(opgen, tmp_path):
    assert opgen("generate", *EXTENSION, f"--out={tmp_path}", ROOT / "ops/add_op.yaml").status == 0
    for name in ("random", "py", "float16"):
        assert opgen("check", *EXTENSION, f"--module={name}", ROOT / "ops/add_op.yaml").status == 2
    # A kernel may include any standard header.
    headers = "".join(f"#include <{name}>\n" for name in ("cmath", "csignal", "cstdio", "cstring", "thread"))
    words = {*re.findall(r"\b[A-Za-z_]\w*", compile_tables(tmp_path, "-E", "-P", "-dD", more=headers))}
    accepted = sorted(filter(can_name_module, words))
    assert "vector" in accepted
    compile_tables(
        tmp_path, "-fsyntax-only", "-w", more=headers + "".join(f"namespace {w} {{}}\n" for w in accepted)
    )
