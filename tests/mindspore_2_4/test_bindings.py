"""Runs the bindings, the gradient entry points and the Python wrappers. Simulated: MindSpore is stand_in/."""

import importlib.util
import os
import re
import subprocess
import sys
import sysconfig
import types
from pathlib import Path

import pybind11
import pytest

from harness.mindspore_libraries import LIBRARIES

HERE = Path(__file__).parent
PACKAGE = "mindspore.ops.auto_generate"


def load(name, path):
    spec = importlib.util.spec_from_file_location(name, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def build(opgen, out, *, flags=(), defines=()):
    """Makes one extension module of the sources that MindSpore's CMake build finds, bar the op classes."""
    result = opgen(
        "generate", f"--out={out}", "--backends=", "--allow=ignored-flag", *flags, HERE / "sample.yaml"
    )
    assert result.status == 0, result.stderr
    sources = [path for name in ("ops", "backend", "_c_expression") for path in LIBRARIES[name].files(out)]
    (out / "generated_sources.h").write_text("".join(f'#include "{path}"\n' for path in sources))

    # The stand-in declares everything at once, so MindSpore's own headers are empty.
    texts = "".join(path.read_text() for path in out.rglob("*") if path.suffix in (".h", ".cc"))
    for header in set(re.findall(r'#include "(.+\.h)"', texts)):
        if "auto_generate" not in header:
            (out / "empty" / header).parent.mkdir(parents=True, exist_ok=True)
            (out / "empty" / header).touch()

    # pybind11 would refuse the second module for binding the same types, were its registry the same.
    command = [
        *(os.environ.get("CXX", "c++"), "-std=c++17", "-shared", "-fPIC", "-fvisibility=hidden"),
        *("-Wall", "-Werror", f'-DPYBIND11_BUILD_ABI="{out.name}"', *defines),
        *("-I.", "-Imindspore/ops", "-Imindspore/ccsrc", "-Iempty"),
        *(f"-isystem{folder}" for folder in (pybind11.get_include(), sysconfig.get_path("include"))),
        *(HERE / "stand_in/module.cc", "-o", "_c_expression.so"),
    ]
    result = subprocess.run(command, cwd=out, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[:6000]
    return load(f"{out.name}._c_expression", out / "_c_expression.so")


@pytest.fixture(scope="module")
def built(opgen, tmp_path_factory):
    return build(opgen, tmp_path_factory.mktemp("bindings"))


@pytest.fixture(scope="module")
def under_enable_test(opgen, tmp_path_factory):
    """In shards, so that this shows too that CMake would compile each op's code exactly once."""
    return build(
        opgen, tmp_path_factory.mktemp("interpreted"), flags=["--shards=2"], defines=["-DENABLE_TEST"]
    )


@pytest.fixture
def ms(built):
    built.use_device("CPU")
    built.take_events()
    return built


def events(module):
    return module.take_events().splitlines()


def test_a_function_runs_its_op_on_the_stream_and_records_the_gradient(ms):
    assert ms.pyboost_sample_every_type("Given", list("abcdefghijkl")) == "predicted"
    arguments = "(a, b, c, d, e, f, g, h, i, j, k, l)"
    assert events(ms) == [
        "kRunOp Given",
        f"Given{arguments} on stream 7 without the GIL",
        "UpdateOpRunInfo",
        f"DoGrad {arguments}",
    ]
    assert ms.stream() == 0


def test_absent_optionals_reach_the_gradient_as_none(ms):
    ms.SampleEveryOptionalPrim_()("a", None, 3, *[None] * 5, "z")
    assert events(ms)[-1] == "DoGrad (a, None, 3, None, None, None, None, None, z)"


def test_a_primitive_class_attaches_no_primitive_function(ms):
    """Graph mode applies an op's casts, handlers and signature only to one that has none."""
    primitive = ms.SampleNullaryPrim_()
    assert isinstance(primitive, ms.PrimitiveFunction_) and not isinstance(primitive, ms.SampleViewPrim_)
    assert (type(primitive).__name__, primitive.name) == ("SampleNullaryPrim_", "SampleNullary")
    assert not primitive.is_attached()


def test_ten_outputs_need_no_prediction(ms):
    assert ms.SampleTenOutputsPrim_()("x") == f"({', '.join(['tensor'] * 10)})"


def test_a_device_without_the_class_is_an_error_and_the_stream_is_restored(ms):
    with pytest.raises(RuntimeError, match="Op SampleView is not registered for device CPU"):
        ms.SampleViewPrim_()("x", None)
    assert ms.stream() == 0


def test_a_communication_op_gives_a_handle_on_ascend_only(ms):
    with pytest.raises(RuntimeError, match="SampleSend runs on Ascend only, not on CPU"):
        ms.SampleSendPrim_()("x")
    ms.use_device("Ascend")
    stub, handle = ms.SampleSendPrim_()("x")
    assert stub == "predicted" and isinstance(handle, ms.CommHandle)
    assert {"CreateEvent", "set_comm_handle"} < set(events(ms))


def test_the_python_wrappers_reach_the_bindings(ms, monkeypatch):
    for name, module in {
        "mindspore": types.ModuleType("mindspore"),
        "mindspore._c_expression": ms,
        "mindspore.common._stub_tensor": types.SimpleNamespace(_convert_stub=str.upper),
        f"{PACKAGE}.gen_arg_handler": types.SimpleNamespace(doubled=lambda op, name, value: 2 * value),
    }.items():
        monkeypatch.setitem(sys.modules, name, module)
    folder = Path(ms.__file__).parent / "mindspore/python/mindspore/ops/auto_generate"
    assert load("inner", folder / "pyboost_inner_prim.py").sample_inplace_impl("x", 4) == "PREDICTED"
    assert "DoGrad (x, 8)" in events(ms)
    assert load("extended", folder / "gen_extend_func.py").sample_pieces("x") == "PREDICTED"
    assert "DoGrad (x, 2)" in events(ms)


def test_execute_is_profiled_and_releases_the_gil(ms):
    assert ms.execute("x") == ("(from the class)", "simple tuple")
    assert events(ms) == ["kExecute SamplePiecesExt", "SamplePiecesExt(x, 2) on stream 0 without the GIL"]


def test_a_native_function_is_profiled_and_takes_none_for_zeros(ms):
    assert ms.native("None") == ("(from the class)", "simple tuple")
    assert events(ms) == ["kNativeFunc SamplePiecesExt", "SamplePiecesExt(zeros, 2) on stream 0 with the GIL"]


@pytest.mark.parametrize("entry", ["execute", "native"])
@pytest.mark.parametrize(
    ("tensor", "abstract", "event"),
    [("x", "(x)", "graph (x, 2)"), ("dynamic", "(actual)", "graph, waited for, (dynamic, 2)")],
)
def test_the_single_op_fallback_keeps_a_tuple_of_one(ms, entry, tensor, abstract, event):
    ms.use_device("Bare")
    assert getattr(ms, entry)(tensor) == ("(from the graph)", abstract)
    assert events(ms)[-1] == event


def test_under_enable_test_a_binding_runs_the_python_function(under_enable_test):
    assert under_enable_test.SampleViewPrim_()("x", 1) == ("RunPyFunction", "SampleView", ["x", 1])


@pytest.mark.parametrize("entry", ["execute", "native"])
def test_under_enable_test_the_interpreter_gives_values(under_enable_test, entry):
    assert getattr(under_enable_test, entry)("x") == ("(first, second)", "(x)")
    assert events(under_enable_test)[-1] == "interpret (x, 2) with the GIL"
