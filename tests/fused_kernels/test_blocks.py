"""Matrix products and transposes that are large enough to go block by block."""

import json
import platform
import shutil

import numpy
import pytest

from harness.fused_kernels import describe, evaluate, inputs_of, op, tensor


def product(a, b, result, dtype="float32", bias=None, **attributes):
    shapes = [a, b, bias] if bias else [a, b]
    inputs, y = [tensor(f"x{n}", shape, dtype) for n, shape in enumerate(shapes)], tensor("y", result, dtype)
    return describe("product", inputs, [op("BatchMatMul", inputs, y, **attributes)], [y])


def transposes(*dtypes):
    inputs = [tensor(dtype, [2, 70, 133], dtype) for dtype in dtypes]
    outputs = [tensor(f"{dtype}_t", [2, 133, 70], dtype) for dtype in dtypes]
    ops = [op("Transpose", [x], y, perm=[0, 2, 1]) for x, y in zip(inputs, outputs, strict=True)]
    return describe("flip", inputs, ops, outputs)


@pytest.mark.parametrize(
    ("description", "loop"),
    [
        (product([401, 300], [300, 270], [401, 270]), "multiply"),
        (
            product(
                [2, 1, 90, 37],
                [3, 21, 90],
                [2, 3, 37, 21],
                "float64",
                [21],
                transpose_a=True,
                transpose_b=True,
            ),
            "multiply",
        ),
        (product([9, 40], [40, 800], [9, 800], "float16"), "multiply"),
        (transposes("float32", "float16", "int8", "float64", "int32"), "transpose a block"),
    ],
    ids=["ragged", "batches", "halves", "transposes"],
)
def test_whole_numbers_come_out_exactly(opgen, save, kernel, description, loop):
    assert loop in opgen("dump", "--target=fused-kernel", save(description)).stdout
    chance = numpy.random.default_rng(0)
    arrays = kernel(description)(*(chance.integers(-3, 4, t["shape"]) for t in inputs_of(description)))
    for position, wanted in evaluate(description, arrays[: len(inputs_of(description))]).items():
        numpy.testing.assert_array_equal(arrays[position], wanted)


@pytest.mark.full
def test_a_product_has_the_same_bytes_for_any_vectors_and_threads(kernel, monkeypatch):
    description = product([400, 600], [600, 70], [400, 70])
    a, b = (
        numpy.random.default_rng(0).normal(size=t["shape"]).astype("float32") for t in inputs_of(description)
    )
    builds = [kernel(description, *flags) for flags in (["-O0"], ["-O2"])]
    if platform.machine() == "x86_64":
        without_avx512 = "-D__builtin_cpu_supports(name)=(name[3] != '5' && __builtin_cpu_supports(name))"
        builds += [kernel(description, "-O2", flag) for flag in ("-DOPGEN_NO_CPU_DISPATCH", without_avx512)]
    if shutil.which("clang++"):
        builds.append(kernel(description, "-O2", compiler="clang++"))
    results = []
    for threads, build in enumerate(builds, 1):
        monkeypatch.setenv("OPGEN_NUM_THREADS", str(threads))
        results.append(build(a, b)[2])
    assert len({result.tobytes() for result in results}) == 1
    numpy.testing.assert_allclose(results[0], a.astype("float64") @ b, atol=1e-4)


def test_dump_shows_the_loops(opgen, save):
    stages = json.loads(opgen("dump", "--target=fused-kernel", save(transposes("int8"))).stdout)["flip"][
        "stages"
    ]
    assert [(stage["reads"], stage["writes"], stage["loops"]) for stage in stages] == [
        (
            ["int8"],
            ["int8_t"],
            [
                "tasks [i0 < 2, i1 < 3, i3 < 2]",
                "  transpose a block",
                "  for [i2 < 64]",
                "    lanes [i4 < 64]: copy",
            ],
        )
    ]
