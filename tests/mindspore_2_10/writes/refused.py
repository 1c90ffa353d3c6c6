"""Programs that must be refused, and for the right reason."""

import unittest

import mindspore as ms
from mindspore import ops
from steps import (
    DEVICE,
    ReadingAnother,
    beside,
    forget_failure,
    graph_mode,
    on_arguments,
    on_first_item,
    reading_another,
    tensor,
)
from write_ops import add_to, grow


def closing_over(state):
    def step(x):
        before = state + state
        add_to(state, x)
        return before + x

    return step


class Refused(unittest.TestCase):
    def tearDown(self):
        forget_failure()

    def assert_refused(self, reason, function, *arguments):
        with self.assertRaisesRegex(RuntimeError, f"For 'add_to', 'x' .*{reason}"):
            print(function(*arguments))

    def test_an_item_of_a_plain_list(self):
        with self.assertRaisesRegex(RuntimeError, "For 'add_to', "):
            print(ms.jit(on_first_item)([tensor(0)], tensor(1)))

    def test_a_read_through_a_list(self):
        def of_argument(items):
            add_to(items[0], items[0] * 2)
            return items[0] * 2

        def of_result(x):
            items = [x * 2, x * 4]
            add_to(items[0], items[0] * 7)
            return items[0] * 7

        self.assert_refused("through a list", ms.jit(of_argument), ms.mutable([tensor(1)]))
        self.assert_refused("through a list", ms.jit(of_result), tensor(1))

    def test_a_gradient_through_an_item_of_an_argument(self):
        def loss(x, items):
            add_to(items[0], x * 3)
            return items[0] * 7

        self.assert_refused("is an item", ms.jit(ms.grad(loss)), tensor(1), ms.mutable([tensor(1)]))

    def test_a_global_tensor(self):
        self.assert_refused("is a constant", ms.jit(closing_over(tensor(0))), tensor(1))

    def test_a_write_that_bytecode_capture_drops(self):
        def doubled(x):
            return x * 2

        def step(x, y):
            made = x * 2
            _unused = doubled(add_to(made, y))
            return made * 2

        compiled = ms.jit(step, capture_mode="bytecode")
        for _ in range(2):
            with self.assertRaisesRegex(RuntimeError, "For 'add_to', capture_mode=.bytecode. has dropped"):
                compiled(tensor(1), tensor(5))

    def test_under_a_tracer(self):
        with self.assertRaisesRegex(RuntimeError, "For 'add_to', capture_mode=.trace. would drop"):
            ms.jit(on_arguments(), capture_mode="trace")(tensor(0), tensor(1))

    @unittest.skipIf(DEVICE == "CPU", "There is no other device.")
    def test_an_argument_on_another_device(self):
        step = ms.jit(on_arguments())
        step(tensor(0), tensor(1))
        self.assert_refused("is on another device", step, ms.Tensor([0.0]), tensor(1))
        others = tensor(0), tensor(1)
        with graph_mode():
            self.assert_refused("is on another device", ReadingAnother(), ms.Tensor([0.0]), *others)

    def test_arguments_that_share_an_element(self):
        total, longer, x = tensor(0, 0), tensor(0, 0, 0), tensor(1, 1)
        for shared in [(total, total), (longer[:2], longer[1:])]:
            self.assert_refused("shares an element", ms.jit(reading_another()), *shared, x)
            with graph_mode():
                self.assert_refused("shares an element", ReadingAnother(), *shared, x)

    def test_an_argument_that_shares_a_parameter(self):
        weight = ms.Parameter(tensor(1), name="shared", requires_grad=False)
        for function in beside(weight):
            with self.subTest(function.__name__):
                step = ms.jit(function)
                step(tensor(1), tensor(5))
                self.assert_refused("between an argument and a Parameter", step, ms.Tensor(weight), tensor(5))

    def test_a_constant_that_cannot_be_hidden(self):
        def step(y):
            made = ms.Tensor([1.0]) * 2
            return add_to(made, made * 2) + y * 2

        self.assert_refused("is a constant", ms.jit(step), tensor(1))

    def test_a_later_call_of_a_cell_that_decodes(self):
        total, other, x = tensor(0), tensor(0), tensor(1)
        with graph_mode():
            cell = ReadingAnother()
            cell.phase = "increment"
            cell(total, other, x)
            self.assert_refused("shares an element", cell, total, total, x)

    @unittest.skipUnless(DEVICE == "CPU", "The stand-in compares nothing.")
    def test_an_argument_beside_a_branch(self):
        def step(total, x):
            if x > 0:
                add_to(total, x)
            return x * 2

        self.assert_refused("copies its arguments", ms.jit(step), tensor(0), tensor(1))

    def test_an_earlier_view(self):
        def step(x, y):
            column = x.reshape(2, 1)
            add_to(x, y)
            return column * 2

        self.assert_refused("has an earlier view", ms.jit(step), tensor(0, 0), tensor(1, 2))

    def test_a_result_that_the_compiler_merges_with_its_input(self):
        def of_argument(x, y):
            return add_to(x + 0, y) * 2

        def of_result(x, y):
            doubled = x * 2
            return add_to(doubled + 0, y) + doubled

        for function in (of_argument, of_result):
            with self.subTest(function.__name__):
                self.assert_refused("`copy", ms.jit(function), tensor(1), tensor(1))

    def test_an_output_that_a_backward_reads(self):
        def loss(x):
            return add_to(grow(x, 1.0), x) * 1.5

        self.assert_refused("is kept for a gradient", ms.jit(ms.grad(loss)), tensor(1))

    @unittest.skipUnless(DEVICE == "CPU", "On Ascend the view gets its gradient.")
    def test_a_view_of_a_tensor_without_history(self):
        def loss(y):
            base = ops.zeros(2)
            column = base.view(2, 1)
            add_to(base, y)
            return column * 3

        self.assert_refused("has views", ms.grad(loss), tensor(1, 1))
