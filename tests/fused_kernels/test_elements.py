"""Each op on each dtype, at the values where implementations go wrong."""

import itertools
import math
import shutil

import ml_dtypes
import numpy
import pytest

from harness.fused_kernels import DTYPES, FLOATS, INTEGERS, describe, epsilon, evaluate, op, tensor

TESTS = ["Equal", "NotEqual", "Less", "LessEqual", "Greater", "GreaterEqual"]
EXACT = ["Add", "Sub", "Mul", "Maximum", "Minimum", "Mod", "FloorMod", *TESTS]
UNARY = ["Abs", "Neg", "Relu", "Sign", "Square", "Reciprocal"]
SERIES = ["Exp", "Expm1", "Log", "Tanh"]
OF_FLOATS = [*SERIES, "Sqrt", "Rsqrt", "Floor", "Round", "Gelu", "Erf", "Erfc", "IsNan", "IsInf", "IsFinite"]
OF_FLOATS += ["Sin", "Cos", "Asin", "ACos", "Atan", "Asinh", "Acosh"]
LARGE = 1 << 16  # Enough for a kernel to use the processor's widest vectors.


def side_by_side(dtype, size, unary=(), binary=(), exponents=(), casts=()):
    x, y = tensor("x", [size], dtype), tensor("y", [size], dtype)
    calls = [(name, [x]) for name in unary] + [(name, [x, y]) for name in binary]
    calls += [("Pow", [x, tensor("exponent", [1], dtype, value=exponent)]) for exponent in exponents]
    ops = [
        op(name, operands, tensor(f"{name}{n}", [size], "bool" if name in TESTS or "Is" in name else dtype))
        for n, (name, operands) in enumerate(calls)
    ]
    ops += [op("Cast", [x], tensor(to, [size], to)) for to in casts]
    return describe("ops", [x, y], ops, [item["output_desc"][0] for item in ops])


def results(description, arrays):
    """The op, what the kernel gave and what NumPy gives, for each output."""
    wanted = evaluate(description, arrays[:2])
    return [(item["name"], arrays[n], wanted[n]) for n, item in enumerate(description["op_desc"], 2)]


def pairs(values, dtype):
    return numpy.array(list(itertools.product(values, values)), dtype).T.copy()


def only_with_full(dtypes, quick):
    return [pytest.param(dtype, marks=() if dtype in quick else pytest.mark.full) for dtype in dtypes]


@pytest.mark.parametrize("dtype", only_with_full(FLOATS, ["float32"]))
def test_floats_keep_nan_and_infinity(kernel, dtype):
    info = ml_dtypes.finfo(dtype)
    sizes = [0, info.smallest_subnormal, info.tiny, 1e-3, 0.1, 0.5, 1, 2, 3, 7.5, 88.5, 100, 710, info.max]
    sizes.append(2 * float(info.max) ** 0.5)  # Its square overflows, though the reciprocal of that does not.
    sizes = [*map(float, sizes), numpy.inf]
    x, y = pairs([numpy.nan, *sizes, *(-size for size in sizes)], dtype)
    binary = [*EXACT, "Div", "FloorDiv", "Pow", "Atan2"]
    description = side_by_side(dtype, x.size, UNARY + OF_FLOATS, binary, [2, 3, -1, -2, 0.5, -0.5, 6, 0])
    for name, got, wanted in results(description, kernel(description)(x, y)):
        steps = 0 if name in [*EXACT, *UNARY, "Div", "Sqrt", "Floor", "Round"] else 4
        floor = {"Gelu": 1e-5 if dtype != "float64" else 1e-14}.get(
            name, float(info.smallest_subnormal) * steps
        )
        got, wanted = got.astype("float64"), wanted.astype("float64")
        numpy.testing.assert_allclose(got, wanted, steps * epsilon(dtype), floor, err_msg=name)


@pytest.mark.parametrize("dtype", only_with_full(INTEGERS, ["int32", "uint8"]))
def test_integers_wrap_and_survive_division_by_zero(kernel, dtype):
    info = numpy.iinfo(dtype)
    values = {info.min, info.min + 1, -7, -2, -1, 0, 1, 2, 3, 7, info.max - 1, info.max}
    x, y = pairs([value for value in sorted(values) if value >= info.min], dtype)
    description = side_by_side(dtype, x.size, UNARY, [*EXACT, "Div", "FloorDiv"], [0, 5], DTYPES)
    for name, got, wanted in results(description, kernel(description, "-O0", "-ftrapv")(x, y)):
        assert numpy.array_equal(got, wanted), name


@pytest.mark.parametrize("dtype", only_with_full(["float32", "float64"], ["float32"]))
def test_series_are_within_a_few_last_digits(kernel, dtype):
    chance, info = numpy.random.default_rng(0), numpy.finfo(dtype)
    magnitudes = 2.0 ** chance.uniform(info.minexp - info.nmant, info.maxexp - 1, LARGE // 2)
    x = numpy.concatenate(
        [magnitudes, chance.normal(size=LARGE // 2) * 4.0 ** chance.integers(-3, 5, LARGE // 2)]
    )
    description = side_by_side(dtype, LARGE, SERIES, ["Pow"])
    x, y, *outputs = kernel(description)(x, chance.normal(size=LARGE) * 3)
    x, y = x.astype("longdouble"), y.astype("longdouble")
    with numpy.errstate(all="ignore"):
        exact = [numpy.exp(x), numpy.expm1(x), numpy.log(x), numpy.tanh(x), x**y]
        for name, got, wanted in zip([*SERIES, "Pow"], outputs, exact, strict=True):
            allowed = (4 if name == "Tanh" else 2) * info.eps
            numpy.testing.assert_allclose(
                got, wanted.astype(dtype), allowed, info.smallest_subnormal, True, name
            )


def test_sines_of_any_size_and_erf_are_within_a_few_last_digits(kernel):
    chance = numpy.random.default_rng(0)
    x = 2.0 ** chance.uniform(-149, 127.9, LARGE) * chance.choice([-1, 1], LARGE)
    x[:20_000] = chance.normal(size=20_000) * 2
    x[20_000:30_000] = numpy.arange(10_000) * numpy.pi / 2
    x[-1] = 16367173 * 2.0**72  # No float is nearer to a multiple of pi/2.
    description = side_by_side("float32", LARGE, ["Sin", "Cos", "Erf"])
    x, _, *outputs = kernel(description)(x, x)
    exact = [numpy.vectorize(function)(x.astype("float64")) for function in (math.sin, math.cos, math.erf)]
    for got, wanted, allowed in zip(outputs, exact, [1, 1, 4], strict=True):
        numpy.testing.assert_allclose(got, wanted, allowed * epsilon("float32"), 2.0**-149)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize("flags", [["-O2"], ["-O0"]], ids=["by the processor", "by arithmetic"])
def test_every_16_bit_float_converts_and_every_tie_rounds_to_even(kernel, dtype, flags):
    every = numpy.arange(1 << 16, dtype="uint16").view(dtype)
    with numpy.errstate(all="ignore"):
        wide = every.astype("float32")
        ties = wide + numpy.abs(wide - numpy.roll(wide, 1)) * numpy.sign(wide) / 2
        near = numpy.concatenate([wide, ties, *(numpy.nextafter(ties, to * ties) for to in (0, 2)), wide * 9])
        rounded = near.astype(dtype).astype("float32")
    a, b = tensor("a", every.shape, dtype), tensor("b", near.shape)
    outputs = [tensor("c", every.shape), tensor("d", near.shape, dtype), tensor("e", near.shape)]
    ops = [op("Cast", [source], result) for source, result in zip([a, b, outputs[1]], outputs, strict=True)]
    *_, c, d, e = kernel(describe("conversions", [a, b], ops, outputs), *flags)(every, near)
    for got, wanted in [(c, wide), (d.astype("float32"), rounded), (e, rounded)]:
        assert numpy.array_equal(got, wanted, equal_nan=True)
        assert numpy.array_equal(numpy.signbit(got[got == 0]), numpy.signbit(wanted[wanted == 0]))


def test_casts_saturate_and_round_once(kernel):
    x = [numpy.nan, numpy.inf, -numpy.inf, 2.0**63, -1.9, 200.9, 1 + 2**-11 + 2**-40]
    description = side_by_side("float64", len(x), casts=["int8", "uint8", "int64", "bool", "float16"])
    *_, int8, uint8, int64, flags, halves = kernel(description, "-O0")(x, x)
    assert int8.tolist() == [0, 127, -128, 127, -1, 127, 1]
    assert uint8.tolist() == [0, 255, 0, 255, 0, 200, 1]
    assert int64.tolist() == [0, 2**63 - 1, -(2**63), 2**63 - 1, -1, 200, 1]
    assert flags.all() and halves[-1] == 1 + 2**-10


def test_constants_take_the_value_that_their_dtype_holds(kernel):
    values = [("int64", -(2**63)), ("uint64", 2**64 - 1), ("int32", 2.0), ("bool", True), ("float64", 1e-320)]
    values += [(dtype, value) for dtype in FLOATS for value in (0.1, 65520, 1e-7, -1e39, float("nan"))]
    outputs = [tensor(f"t{n}", [2], dtype) for n, (dtype, _) in enumerate(values)]
    ops = [
        op("BroadcastTo", [tensor("constant", [1], dtype, value=value)], output)
        for (dtype, value), output in zip(values, outputs, strict=True)
    ]
    for (dtype, value), got in zip(values, kernel(describe("fill", [], ops, outputs), "-O0")(), strict=True):
        with numpy.errstate(over="ignore"):
            assert got.tobytes() == numpy.full(2, value, dtype).tobytes(), (dtype, value)


@pytest.mark.full
@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_compilers_and_instruction_sets_give_the_same_bytes(kernel, dtype):
    x, y = numpy.random.default_rng(0).uniform(0.1, 4, (2, LARGE))
    description = side_by_side(dtype, LARGE, [*SERIES, "Gelu", "Rsqrt", "Sin", "Erf"], ["Div", "Pow"], [3])
    builds = [kernel(description, *flags) for flags in (["-O0"], ["-O2"], ["-O2", "-DOPGEN_NO_CPU_DISPATCH"])]
    if shutil.which("clang++"):
        builds.append(kernel(description, "-O2", "-march=native", compiler="clang++"))
    assert len({b"".join(array.tobytes() for array in build(x, y)) for build in builds}) == 1
