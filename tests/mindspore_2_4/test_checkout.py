"""Builds the generated code, and only that, as the CMake build of a real MindSpore 2.4 checkout would."""

import ast
import hashlib
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from harness.mindspore_checkout import HOW_TO_OPT_IN, named_checkout
from harness.mindspore_libraries import LIBRARIES
from harness.paths import CORPUS_SLIPS

CHECKOUT = named_checkout()
pytestmark = pytest.mark.skipif(CHECKOUT is None, reason=HOW_TO_OPT_IN)

SAMPLE = Path(__file__).with_name("sample.yaml")
REAL_OPS = (
    *("add_ext", "baddbmm", "cast", "concat", "split_tensor", "transpose"),
    # Within each pair, two hand-written headers have the same include guard.
    *("binary_cross_entropy_with_logits", "mean_ext", "inner_comm_isend", "inner_comm_reduce_scatter"),
)
COMPILER = os.environ.get("CXX", "c++")
FLAGS = (
    *("-std=c++17", "-fPIC", "-fvisibility=hidden", "-Wall", "-Werror", "-Wno-deprecated-declarations"),
    "-Wno-c++20-extensions",  # LAUNCH_ACLNN captures a structured binding.
    *("-DUSE_GLOG", "-DENABLE_FAST_HASH_TABLE=1", "-D_GLIBCXX_USE_CXX11_ABI=0"),
)
# What MindSpore leaves to generated code, and what one generated file leaves to another.
GENERATED_SYMBOL = re.compile(
    r"mindspore::(ops::g[A-Z]\w*$|kernel::pyboost::OpFactory<[\w:]+>::(Get|Create)\("
    r"|runtime::PyBoostOpExecute::(GetInstance|IsPyBoostOpRegistered|Execute|Run\w+)\("
    r"|pynative::(NativeFunc::|Export[A-Z]|Pyboost_|(Run|Dispatch)PyBoost|PyBoost(Module|StreamScope)::)"
    r"|[\w:]+::Register\w+\(\)$)"
)


class Symbols(NamedTuple):
    needed: set[str]
    exported: set[str]
    defined: set[str]


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[:8000]
    return result.stdout


def generate(opgen, out, *flags):
    inputs = (f"--aclnn_config={CHECKOUT.aclnn_config}", CHECKOUT.op_files, SAMPLE)
    result = opgen("generate", f"--out={out}", *CORPUS_SLIPS, *flags, *inputs)
    assert result.status == 0, result.stderr
    return out


@pytest.fixture(scope="module")
def whole(opgen, tmp_path_factory):
    return generate(opgen, tmp_path_factory.mktemp("whole"))


@pytest.fixture(scope="module")
def sample(opgen, whole, tmp_path_factory):
    names = [*REAL_OPS, *re.findall(r"(?m)^(\w+):", SAMPLE.read_text())]
    out = generate(opgen, tmp_path_factory.mktemp("sample"), "--hook_headers", f"--ops={','.join(names)}")
    # MindSpore's headers name many primitives.
    folder = "mindspore/ops/op_def/auto_generate"
    shutil.copytree(whole / folder, out / folder, ignore=shutil.ignore_patterns("*.cc"), dirs_exist_ok=True)
    for header in out.glob("hooks/**/*.h"):
        if not header.name.startswith("sample_"):
            header.unlink()
    return out


def link(name, tree, defines, built):
    """One unit holds all of a library's files, as MindSpore's headers cost far more than the files do."""
    library = LIBRARIES[name]
    (tree / f"{name}.cc").write_text("".join(f'#include "{path}"\n' for path in library.files(tree)))
    theirs = [*(CHECKOUT.root / folder for folder in library.include_dirs), *CHECKOUT.include_dirs]
    command = [COMPILER, *FLAGS, *defines, *(f"-I{folder}" for folder in library.include_dirs)]
    command += [*(f"-isystem{folder}" for folder in theirs), "-idirafter", "hooks", f"{name}.cc"]

    # A define changes nothing in most libraries.
    text = run(*command, "-E", "-P", cwd=tree) + run(COMPILER, "--version", cwd=tree) + repr(FLAGS)
    shared_object = built / f"{name}-{hashlib.sha256(text.encode()).hexdigest()[:16]}.so"
    if not shared_object.exists():
        run(*command, "-shared", "-o", shared_object, cwd=tree)

    def listed(*flags):
        return {line[19:] for line in run("nm", "--demangle", *flags, shared_object, cwd=tree).splitlines()}

    return Symbols(listed("-D", "--undefined-only"), listed("-D", "--defined-only"), listed("--defined-only"))


@pytest.fixture(scope="module", params=[[], ["-DENABLE_TEST"]], ids=["release", "ENABLE_TEST"])
def symbols(request, sample):
    built = request.config.cache.mkdir("mindspore_2_4")
    return {name: link(name, sample, request.param, built) for name in LIBRARIES}


def test_each_generated_symbol_that_a_library_needs_has_one_exporter_among_those_it_links(symbols):
    ours = {symbol for found in symbols.values() for symbol in found.defined - found.exported}
    exporters = {
        (name, symbol): [other for other in LIBRARIES if symbol in symbols[other].exported]
        for name, found in symbols.items()
        for symbol in found.needed
        if GENERATED_SYMBOL.search(symbol) or symbol in ours
    }
    assert {
        need: by for need, by in exporters.items() if len(by) != 1 or by[0] not in LIBRARIES[need[0]].links
    } == {}
    assert {name for name, _ in exporters} == {"_c_expression", "ascend", "gpu"}
    print(f"{len(exporters)} needs of generated symbols, each met by one library")


def test_what_mindspore_itself_calls_is_there(symbols):
    exported = "\n".join(symbols["backend"].exported)
    for member in ("GetInstance", "IsPyBoostOpRegistered", "Execute", "RunPyBoostCall"):
        assert f"mindspore::runtime::PyBoostOpExecute::{member}(" in exported
    assert (
        "mindspore::pynative::RegisterPyBoostFunction(pybind11::module_*)" in symbols["_c_expression"].defined
    )


def checkout_sources(*patterns):
    for pattern in patterns:
        for path in (CHECKOUT.root / "mindspore").glob(pattern):
            if not {"auto_generate", "ops_generate"} & set(path.parts):
                yield path.read_text(encoding="utf-8", errors="replace")


def test_every_generated_header_that_mindspore_includes_is_there(whole):
    texts = checkout_sources(
        *(f"{top}/**/*.{end}" for top in ("ccsrc", "core", "ops") for end in ("h", "cc"))
    )
    wanted = {header for text in texts for header in re.findall(r'#include "(.*auto_generate/.*)"', text)}
    roots = (whole, whole / "mindspore/ops", whole / "mindspore/ccsrc")
    assert (
        wanted
        and {header for header in wanted if not any((root / header).exists() for root in roots)} == set()
    )


def test_every_native_function_takes_as_many_nodes_as_mindspore_passes(whole):
    def arities(pattern, texts):
        return {(name, args.count(",")) for text in texts for name, args in re.findall(pattern, text)}

    bindings = [path.read_text() for path in whole.glob("mindspore/ccsrc/**/ops/*.cc")]
    calls = arities(
        r"NativeFunc::([A-Z]\w*)\(([^()]*)\);", checkout_sources("ccsrc/pipeline/pynative/**/*.cc")
    )
    assert calls and calls <= arities(r"NodePtr NativeFunc::(\w+)\(([^()]*)\)", bindings)


def test_every_name_that_mindspore_imports_from_the_wrappers_is_there(whole):
    imports = re.findall(r"pyboost_inner_prim import (.*)", "".join(checkout_sources("python/**/*.py")))
    wanted = {name for line in imports for name in re.findall(r"\w+", line)}
    module = ast.parse(
        (whole / "mindspore/python/mindspore/ops/auto_generate/pyboost_inner_prim.py").read_text()
    )
    defined = {node.name for node in module.body if isinstance(node, ast.ClassDef)}
    defined |= {node.targets[0].id for node in module.body if isinstance(node, ast.Assign)}
    assert wanted and wanted <= defined
