"""The ops that are more than a function of one element, in the forms that MindSpore 2.10 writes."""

import ctypes

import numpy

from harness.fused_kernels import Compiled, describe, op, tensor

X = tensor("x", [4, 6])
VALUES = numpy.arange(24, dtype="float32").reshape(4, 6) * 1.25


def setting(value):
    return tensor("setting", [len(value) if isinstance(value, list) else 1], "int64", value=value)


def assert_gives(kernel, cases, inputs=(X,), values=(VALUES,)):
    """Each case has an op's name, its operands, its attributes and its result."""
    ops = [
        op(name, operands, tensor(f"t{n}", wanted.shape, wanted.dtype.name), **attributes)
        for n, (name, operands, attributes, wanted) in enumerate(cases)
    ]
    call = kernel(describe("cases", inputs, ops, [item["output_desc"][0] for item in ops]), "-O0")
    for got, (name, _, attributes, wanted) in zip(call(*values)[len(inputs) :], cases, strict=True):
        numpy.testing.assert_array_equal(got, wanted, f"{name} {attributes}")


def test_attributes_may_be_constant_operands(kernel):
    cases = [
        ("ReduceSum", 1, {"keep_dims": False, "skip_mode": False}, VALUES.sum(1)),
        ("ReduceSum", [0, 1], {"skip_mode": True}, VALUES),
        ("ReduceSum", None, {"skip_mode": True}, VALUES),
        ("ReduceSum", [0], {"skip_mode": True}, VALUES.sum(0)),
        ("ReduceMax", None, {}, VALUES.max()),
        ("Transpose", [1, 0], {}, VALUES.T),
        ("Reshape", [-1, 3], {}, VALUES.reshape(8, 3)),
        ("BroadcastTo", [2, 4, 6], {}, numpy.stack([VALUES, VALUES])),
        ("Tile", [2, 1, 3], {}, numpy.tile(VALUES, (2, 1, 3))),
        ("Cast", 42, {}, VALUES.astype("float16")),
        *(("Round", decimals, {}, VALUES.round(decimals)) for decimals in (0, 1, -1)),
    ]
    assert_gives(kernel, [(name, [X, setting(value)], *rest) for name, value, *rest in cases])


def test_a_slice_is_what_its_masks_say(kernel):
    cases = [
        ([1, 0], [3, 99], [1, 2], {}, VALUES[1:3, ::2]),
        ([3, -1], [0, -7], [-1, -2], {}, VALUES[3:0:-1, ::-2]),
        ([2, 1], [3, 2], [1, 1], {"begin_mask": 1, "end_mask": 2}, VALUES[:3, 1:]),
        ([0], [0], [-1], {"begin_mask": 1, "end_mask": 1}, VALUES[::-1]),
        ([-2, 1], [0, 4], [1, 1], {"shrink_axis_mask": 1}, VALUES[-2, 1:4]),
        ([2, 1], [3, 4], [1, 1], {"ellipsis_mask": 1}, VALUES[..., 1:4]),
        ([0, 1], [3, 3], [1, 1], {"new_axis_mask": 1}, VALUES[None, 1:3]),
        ([3], [1], [1], {}, VALUES[3:1]),
    ]
    assert_gives(kernel, [("StridedSlice", [X, *map(setting, case[:3])], *case[3:]) for case in cases])


def test_a_slice_sees_the_old_value_of_an_input(kernel):
    x, second, raised = tensor("x", [600]), tensor("second", [1]), tensor("raised", [600])
    ops = [
        op("StridedSlice", [x], second, begin=[1], end=[2], strides=[1]),
        op("Add", [x, second], raised),
        op("Assign", [x, raised], tensor("token", [1])),
    ]
    assert kernel(describe("lift", [x], ops, []), "-O0")(range(600))[0].tolist() == list(range(1, 601))


def test_complex_numbers_come_apart_and_together(kernel):
    z, pairs = tensor("z", [4, 6], "complex64"), (VALUES - 2j * VALUES).astype("complex64")
    cases = [
        ("CReal", [z], {}, VALUES),
        ("CImag", [z], {}, -2 * VALUES),
        ("Complex", [X, tensor("t1", [4, 6])], {}, pairs),
        ("Transpose", [z], {"perm": [1, 0]}, pairs.T),
    ]
    assert_gives(kernel, cases, [X, z], [VALUES, pairs])


def test_bools_add_and_multiply_as_in_numpy(kernel):
    a, b, x, y = (
        tensor("a", [4], "bool"),
        tensor("b", [4], "bool"),
        VALUES[0, :4] > 2,
        VALUES[0, :4] % 2.5 > 0,
    )
    assert_gives(kernel, [("Add", [a, b], {}, x + y), ("Mul", [a, b], {}, x * y)], [a, b], [x, y])


def test_an_empty_tensor_sums_to_zero_and_needs_no_address(library):
    x, zeros = tensor("x", [3, 0]), [tensor("sums", [3]), tensor("product", [3, 3])]
    grown = tensor("grown", [3, 0])
    ops = [
        op("Exp", [x], grown),
        op("ReduceSum", [grown], zeros[0], axis=1),
        op("MatMul", [x, grown], zeros[1], transpose_b=True),
    ]
    arrays = [numpy.full(t["shape"], 7, "float32") for t in (x, grown, *zeros)]
    compiled = Compiled(library([describe("nothing", [x], ops, [grown, *zeros])], "-O0"), "nothing", arrays)
    addresses = (ctypes.c_void_p * 4)(None, None, arrays[2].ctypes.data, arrays[3].ctypes.data)
    assert compiled.function(4, addresses, *compiled.description, None, None) == 0
    assert not arrays[2].any() and not arrays[3].any()


def test_the_result_of_an_assignment_may_share_its_targets_memory(kernel):
    y, result = tensor("y", [6]), tensor("result", [4, 6])
    description = describe("put", [X, y], [op("Assign", [X, y], result)], [result | {"inplace_to": "x"}])
    x, _, result = kernel(description, "-O0")(VALUES, range(6))
    assert x.tolist() == result.tolist() == [list(range(6))] * 4
