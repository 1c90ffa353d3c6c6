"""Whole kernels: their schedules, their reductions, their threads, and how they are called."""

import json
import platform
import re
import subprocess

import numpy
import pytest

from harness.fused_kernels import Compiled, describe, inputs_of, op, tensor
from harness.paths import ROOT


def softmax(shape, axis):
    rows = [1 if position == axis else extent for position, extent in enumerate(shape)]
    x, lowered, weights, y = (tensor(name, shape) for name in ("x", "lowered", "weights", "y"))
    top, total = tensor("top", rows), tensor("total", rows)
    ops = [
        op("ReduceMax", [x], top, axis=axis),
        op("Sub", [x, top], lowered),
        op("Exp", [lowered], weights),
        op("ReduceSum", [weights], total, axis=axis),
        op("RealDiv", [weights, total], y),
    ]
    return describe("normalise", [x], ops, [y])


def chain(names, shape=(100, 1000)):
    links = [tensor(f"t{n}", shape) for n in range(len(names) + 1)]
    ops = [op(name, [links[n]], links[n + 1]) for n, name in enumerate(names)]
    return describe("chain", links[:1], ops, links[-1:])


@pytest.fixture
def schedule(opgen, save):
    """The sweeps of each stage, and the bytes of temporaries."""

    def dump(description):
        result = opgen("dump", "--target=fused-kernel", save(description))
        summary = json.loads(result.stdout)[description["op"]]
        return [stage["sweeps"] for stage in summary["stages"]], summary["workspace_bytes"]

    return dump


def test_an_elementwise_chain_of_any_length_is_one_loop(schedule):
    assert schedule(chain(["Exp", "Neg", "Reshape", "Tanh"] * 400)) == ([1], 0)


def test_code_grows_no_faster_than_a_chain_of_reductions(opgen, save, tmp_path):
    def lines(pairs):
        links, ops = [tensor(f"t{n}", [4, 4]) for n in range(pairs + 1)], []
        for n in range(pairs):
            total = tensor(f"u{n}", [4, 1])
            ops += [op("ReduceSum", [links[n]], total, axis=1), op("Sub", [links[n], total], links[n + 1])]
        folder = save(describe("centre", links[:1], ops, links[-1:]))
        opgen("generate", "--target=fused-kernel", f"--out={tmp_path}/out", folder)
        return (tmp_path / "out/centre.cc").read_text().count("\n")

    assert lines(400) < 2.3 * lines(200)


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_a_softmax_visits_each_row_three_times_and_needs_no_temporary(schedule, axis):
    assert schedule(softmax([30, 40, 100], axis)) == ([3], 0)


def test_a_costly_value_is_computed_before_it_is_broadcast(schedule):
    x, small, root, y = tensor("x", [50, 64]), tensor("s", [64]), tensor("r", [64]), tensor("y", [50, 64])
    ops = [op("Sqrt", [small], root), op("Mul", [x, root], y)]
    assert schedule(describe("scale", [x, small], ops, [y])) == ([1, 1], 256)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it counts the instruction sets of x86")
def test_gcc_vectorises_series_and_choices_for_each_instruction_set(opgen, save, tmp_path):
    description = chain(["Exp", "Log", "Tanh", "Sqrt"])
    (x,), (y,) = inputs_of(description), description["output_desc"]
    flag, chosen = tensor("flag", [1], "bool"), tensor("chosen", x["shape"])
    less, mask = tensor("less", x["shape"], "bool"), tensor("mask", x["shape"], "float16")
    ops = [op("Select", [flag, x, y], chosen), op("Less", [x, y], less), op("Cast", [less], mask)]
    description = describe("chain", [x, flag], description["op_desc"] + ops, [chosen, mask])
    opgen("generate", "--target=fused-kernel", f"--out={tmp_path}/out", save(description))
    command = ["g++", "-std=c++17", "-O2", "-I.", "-S", "chain.cc", "-fopt-info-vec-optimized=/dev/stdout"]
    report = subprocess.check_output(command, cwd=tmp_path / "out", text=True)
    assert {"16", "32", "64"} <= set(re.findall(r"chain.cc.*loop vectorized using (\d+) byte", report))


def test_sums_of_millions_are_accurate_and_the_same_on_any_threads(kernel, monkeypatch):
    x = tensor("x", [3, 1_000_000])
    tall = {**x, "shape": [1_000_000, 3]}
    sums = [tensor("all", []), tensor("rows", [3]), tensor("columns", [3])]
    ops = [
        op("ReduceSum", [t], y, axis=axis) for t, y, axis in zip([x, x, tall], sums, [[], 1, 0], strict=True)
    ]
    call = kernel(describe("sums", [x], ops, sums), "-O2", "-DOPGEN_NO_CPU_DISPATCH")
    values = numpy.random.default_rng(0).random(x["shape"], "float32") + numpy.float32(0.1)
    exact = [values.sum(dtype="float64"), values.sum(1, "float64"), values.reshape(-1, 3).sum(0, "float64")]
    seen = set()
    for threads in ["1", "2", "3", "7", "1000", "0", "many"]:
        monkeypatch.setenv("OPGEN_NUM_THREADS", threads)
        _, *got = call(values)
        numpy.testing.assert_allclose(numpy.hstack(got), numpy.hstack(exact), 1.2e-7)
        seen.add(numpy.hstack(got).tobytes())
    assert len(seen) == 1


def test_rows_too_long_to_keep_are_computed_again_and_nan_stays_in_its_row(kernel, monkeypatch):
    monkeypatch.setenv("OPGEN_NUM_THREADS", "2")
    x = numpy.random.default_rng(0).normal(size=(31, 9001))
    x[3, 9000] = numpy.nan
    wanted = numpy.exp(x) / numpy.exp(x).sum(1, keepdims=True)
    numpy.testing.assert_allclose(kernel(softmax(x.shape, 1), "-O0")(x)[1], wanted, 2e-6)


def test_every_op_sees_the_old_value_of_an_input(kernel):
    a, b, flipped, token, total = (tensor(name, [20, 20]) for name in ("a", "b", "flipped", "token", "total"))
    ops = [
        op("Transpose", [a], flipped, perm=[1, 0]),
        op("Assign", [b, a], token),
        op("Assign", [a, flipped], tensor("unused", [1])),
        op("Add", [a, b], total),
    ]
    x, y = numpy.arange(800.0).reshape(2, 20, 20)
    after = kernel(describe("swap", [a, b], ops, [token, total]), "-O0")(x, y)
    numpy.testing.assert_array_equal(after, [x.T, x, x, x + y])


def test_a_product_of_blocked_matrices_is_that_of_the_logical_ones(kernel):
    def blocked(matrix):
        return matrix.reshape(-1, 16, matrix.shape[1] // 16, 16).transpose(2, 0, 1, 3).copy()

    chance = numpy.random.default_rng(0)
    x, y = chance.integers(-3, 4, (32, 48)), chance.integers(-3, 4, (64, 48))
    a, b, c = (
        tensor(name, blocked(matrix).shape, "float16", format="FRACTAL_NZ")
        for name, matrix in {"a": x, "b": y, "c": x @ y.T}.items()
    )
    call = kernel(describe("product", [a, b], [op("MatMul", [a, b], c, transpose_b=True)], [c]), "-O0")
    numpy.testing.assert_array_equal(call(blocked(x), blocked(y))[2], blocked(x @ y.T))


def test_a_wrong_call_fails_and_touches_nothing(library):
    path = library([json.loads((ROOT / "examples/fused_kernel/sgd_step.info").read_text())], "-O0")
    good = [numpy.full(size, 5, "float32") for size in (3, 3, 1, 3, 1)]
    calls = [(1, good[:4]), (1, good + good[:1])]
    for position, array in enumerate(good):
        wrong = [(2, numpy.full(4, 5, "float32")), (2, array.reshape(1, -1)), (3, array.astype("float64"))]
        calls += [(status, [*good[:position], other, *good[position + 1 :]]) for status, other in wrong]
    for status, arrays in calls:
        assert Compiled(path, "sgd_step", arrays)(arrays) == status
        assert all((array == 5).all() for array in arrays)
    assert Compiled(path, "sgd_step", good).function(5, *[None] * 6) == 4
    good[4] = good[4].reshape(())
    assert Compiled(path, "sgd_step", good)(good) == 0 and good[4] == 75
