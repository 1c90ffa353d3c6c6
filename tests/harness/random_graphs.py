"""Random fused kernels whose results are exact in any order of summation, so that any difference is a fault.

random_graphs.py LIBRARY SEED...    runs the kernels of these seeds against NumPy
"""

import math
import random
import sys

import numpy

from harness.fused_kernels import DTYPES, FLOATS, Compiled, describe, evaluate, is_float, op, tensor

_EXTENTS = [1, 2, 2, 3, 3, 4, 5, 6, 16, 17, 32, 70, 300]
_MAX_ELEMENTS = 20_000


class Graph:
    """Grows op by op. Each method proposes one for the operand `x`: its name, operands, shape and so on."""

    def __init__(self, seed):
        self.chance, self.numbers = random.Random(seed), numpy.random.default_rng(seed)
        self.inputs, self.ops, self.tensors, self.values = [], [], [], {}
        self.new_input(self.shape(), self.chance.choice(DTYPES + FLOATS * 3))
        moves = [self.unary, self.cast, self.reshape, self.transpose, self.broadcast, self.mat_mul]
        moves += [self.select, self.assign, self.blocked, self.strided_slice, self.tile]
        moves += [*[self.binary] * 5, *[self.reduce] * 3]
        count = self.chance.randint(3, 14)
        while len(self.ops) < count:
            if proposal := self.chance.choice(moves)(
                self.chance.choice(self.tensors[-3:] * 3 + self.tensors)
            ):
                self.add(*proposal)
        self.description = describe(f"graph_{seed}", self.inputs, self.ops, self.outputs())
        self.arrays = [self.values[t["tensor_name"]] for t in self.inputs]

    def outputs(self):
        results = [item["output_desc"][0] for item in self.ops]
        used = {t["tensor_name"] for item in self.ops for (t,) in item["input_desc"]}
        chosen = [dict(t) for t in self.inputs + results if self.chance.random() < 0.1]
        chosen += [dict(t) for t in results if t["tensor_name"] not in used]
        assignments = [item for item in self.ops if item["name"] == "InplaceAssign"]
        free = [t for t in self.inputs if all(item["input_desc"][0] != [t] for item in assignments)]
        for output in chosen:
            alike = [
                t for t in free if (t["shape"], t["data_type"]) == (output["shape"], output["data_type"])
            ]
            if alike and self.chance.random() < 0.5:
                free.remove(alike[0])
                output["inplace_to"] = alike[0]["tensor_name"]
        return chosen

    def shape(self):
        while math.prod(shape := self.chance.choices(_EXTENTS, k=self.chance.randint(1, 4))) > _MAX_ELEMENTS:
            pass
        return shape

    def new_input(self, shape, dtype):
        new = tensor(f"t{len(self.values)}", shape, dtype)
        drawn = self.numbers.integers(0 if dtype[0] == "u" else -4, 5, shape)
        self.values[new["tensor_name"]] = numpy.array(drawn > 0 if dtype == "bool" else drawn).astype(dtype)
        self.inputs.append(new)
        self.tensors.append(new)
        return new

    def add(self, name, operands, shape, dtype, attributes=None):
        if math.prod(shape) > _MAX_ELEMENTS:
            return
        result = tensor(f"t{len(self.values)}", shape, dtype)
        item = op(name, operands, result, **attributes or {})
        named = [t for t in operands if "value" not in t]
        arrays = [self.values[t["tensor_name"]] for t in named]
        value = evaluate(describe("one", named, [item], [result]), arrays)[len(named)]
        if not is_float(value) or numpy.all(numpy.abs(value.astype("float64")) < 1e4):
            self.values[result["tensor_name"]] = value
            self.ops.append(item)
            self.tensors.append(result)

    def partner(self, x, dtype=None):
        """Something that broadcasts to the shape of `x`."""
        dtype, shape = dtype or x["data_type"], x["shape"]
        known = [t for t in self.tensors if t["data_type"] == dtype and _fits(t["shape"], shape)]
        if known and self.chance.random() < 0.7:
            return self.chance.choice(known)
        if self.chance.random() < 0.2:
            return tensor("constant", [], dtype, value=1 if dtype == "bool" else self.chance.randint(1, 3))
        smaller = [self.chance.choice([1, extent, extent]) for extent in shape]
        return self.new_input(smaller[self.chance.randint(0, 1) :], dtype)

    def sums_exactly(self, x):
        value = self.values[x["tensor_name"]].astype("float64")
        return x["data_type"] != "bool" and numpy.all(value % 1 == 0) and numpy.abs(value).sum() < 1 << 21

    def unary(self, x):
        names = ["Abs", "Neg", "Square", "Relu", "Sign"] + ["Sqrt"] * 3 * (x["data_type"] in FLOATS)
        name = "LogicalNot" if x["data_type"] == "bool" else self.chance.choice(names)
        return name, [x], x["shape"], x["data_type"]

    def binary(self, x):
        names = ["Add", "Sub", "Mul", "Maximum", "Minimum", "AddN", "Less"]
        names += ["RealDiv"] * (x["data_type"] in FLOATS)
        name = self.chance.choice(["LogicalAnd", "LogicalOr", "Equal"] if x["data_type"] == "bool" else names)
        operands = self.chance.sample([x, self.partner(x)], 2)
        return name, operands, x["shape"], "bool" if name == "Less" else x["data_type"]

    def select(self, x):
        return "Select", [self.partner(x, "bool"), x, self.partner(x)], x["shape"], x["data_type"]

    def cast(self, x):
        # NumPy leaves a float that the integer type cannot hold to the processor.
        dtypes = [*FLOATS, "bool", "int16", "int32", "int64"] if x["data_type"] in FLOATS else DTYPES
        return "Cast", [x], x["shape"], self.chance.choice(dtypes)

    def reshape(self, x):
        left, shape = math.prod(x["shape"]), []
        for _ in range(self.chance.randint(0, 3)):
            shape.append(self.chance.choice([n for n in range(1, 80) if left % n == 0]))
            left //= shape[-1]
        return "Reshape", [x], self.chance.sample([*shape, left], len(shape) + 1), x["data_type"]

    def transpose(self, x):
        order = self.chance.sample(range(len(x["shape"])), len(x["shape"]))
        return "Transpose", [x], [x["shape"][axis] for axis in order], x["data_type"], {"perm": order}

    def broadcast(self, x):
        shape = [self.chance.choice(_EXTENTS) if n == 1 else n for n in [1, *x["shape"]]]
        return "BroadcastTo", [x], shape, x["data_type"]

    def strided_slice(self, x):
        steps = self.chance.choices([1, 1, 2, -1, -3], k=len(x["shape"]))
        begins = [self.chance.randrange(n) for n in x["shape"]]
        ends = [n if step > 0 else -n - 1 for n, step in zip(x["shape"], steps, strict=True)]
        shape = self.values[x["tensor_name"]][tuple(map(slice, begins, ends, steps))].shape
        return "StridedSlice", [x], shape, x["data_type"], {"begin": begins, "end": ends, "strides": steps}

    def tile(self, x):
        counts = self.chance.choices([1, 2, 3], k=len(x["shape"]))
        shape = [count * n for count, n in zip(counts, x["shape"], strict=True)]
        return "Tile", [x], shape, x["data_type"], {"dims": counts}

    def reduce(self, x):
        name = self.chance.choice(["ReduceMax", "ReduceMin"] + ["ReduceSum"] * 3 * bool(self.sums_exactly(x)))
        rank, keep = len(x["shape"]), self.chance.random() < 0.7
        axes = self.chance.sample(range(rank), self.chance.randint(min(rank, 1), min(rank, 3)))
        shape = [1 if axis in axes else n for axis, n in enumerate(x["shape"]) if keep or axis not in axes]
        return name, [x], shape, x["data_type"], {"axis": axes, "keep_dims": keep}

    def mat_mul(self, x):
        if len(x["shape"]) < 2 or not self.sums_exactly(x):
            return None
        flips = {f"transpose_{side}": self.chance.random() < 0.5 for side in "ab"}
        m, k = x["shape"][-2:][:: -1 if flips["transpose_a"] else 1]
        n = self.chance.choice(_EXTENTS[:-1])
        operands = [x, self.new_input([n, k] if flips["transpose_b"] else [k, n], x["data_type"])]
        if self.chance.random() < 0.3:
            operands.append(self.new_input([n], x["data_type"]))
        return "BatchMatMul", operands, [*x["shape"][:-2], m, n], x["data_type"], flips

    def assign(self, x):
        target = self.chance.choice(self.inputs)
        return "InplaceAssign", [target, self.partner(target), x], x["shape"], x["data_type"]

    def blocked(self, x):
        if x["data_type"] == "bool":
            return None
        across, down = self.chance.randint(1, 3), self.chance.randint(1, 3)
        blocks = self.new_input([2, across, down, 16, 16], x["data_type"])
        plain = self.new_input([self.chance.choice([1, 16 * n]) for n in (down, across)], x["data_type"])
        return "Sub", [{**blocks, "format": "FRACTAL_NZ"}, plain], blocks["shape"], x["data_type"]


def _fits(shape, into):
    return len(shape) <= len(into) and all(a in (1, b) for a, b in zip(shape[::-1], into[::-1], strict=False))


def check(library, graph):
    description, names = graph.description, [t["tensor_name"] for t in graph.inputs]
    wanted = dict(enumerate(graph.arrays)) | evaluate(description, graph.arrays)
    arrays = [array.copy() for array in graph.arrays]
    for output in description["output_desc"]:
        if "inplace_to" in output:
            del wanted[shared := names.index(output["inplace_to"])]
            arrays.append(arrays[shared])
        else:
            arrays.append(numpy.full(output["shape"], 7, output["data_type"]))
    assert Compiled(library, description["op"], arrays)(arrays) == 0
    for position, value in wanted.items():
        assert numpy.array_equal(arrays[position], value), f"tensor {position} of {description}"


if __name__ == "__main__":
    for seed in sys.argv[2:]:
        check(sys.argv[1], Graph(int(seed)))
    print(f"{len(sys.argv) - 2} agree")
