"""Programs that must work, and others that must be refused for the right reason."""

import contextlib
import importlib
import os
import tempfile
import unittest

import elsewhere
import mindspore as ms
import numpy as np
from mindspore import ops
from write_ops import add_to, bump_each, exchange, grow, halve_quietly, store, store_op
from write_ops._support.internals import executor, jit_context, records_gradients

DEVICE = ms.get_context("device_target")
CAPTURES = ("ast", "bytecode") if DEVICE == "CPU" else ("ast",)


def forget_failure():
    """After an error in a function that it traces or differentiates, MindSpore goes on doing so."""
    if records_gradients():
        executor.sync()
        executor.clear_res()
        executor.set_grad_flag(False)
    if jit_context():
        tracing = importlib.import_module(type(jit_context()).__module__)
        tracing._using_trace = tracing._trace_jit_context.compiled = False
        tracing.set_jit_context(None)
        with contextlib.suppress(RuntimeError):  # It drops the unfinished graph when it meets another.
            ms.jit(lambda x: x * 2, capture_mode="trace")(ms.Tensor(1.0))
        tracing._using_trace = False
        tracing.set_jit_context(None)


def tensor(*values):
    return ms.Tensor(values, ms.float32).to(DEVICE)


def caching(keys, values):
    def step(x):
        store(keys, x)
        bump_each((values,))
        exchange(keys, values)
        return add_to(keys, x) * 2

    return step


def on_arguments():
    def step(total, x):
        add_to(total, x)
        return total * 2

    return step


def on_first_item(items, x):
    add_to(items[0], x)
    return x * 2


def reading_another():
    def step(total, other, x):
        add_to(total, x)
        return other * 2

    return step


class ReadingAnother(ms.nn.Cell):
    def construct(self, total, other, x):
        add_to(total, x)
        return other * 2


@contextlib.contextmanager
def graph_mode():
    ms.set_context(mode=ms.GRAPH_MODE)
    try:
        yield
    finally:
        ms.set_context(mode=ms.PYNATIVE_MODE)


def closing_over(state):
    def step(x):
        before = state + state
        add_to(state, x)
        return before + x

    return step


@ms.jit_class
class Context:
    def __enter__(self):
        return None

    def __exit__(self, *_):
        return None


CONTEXT = Context()


def beside(weight):
    def reading_it(x, y):
        add_to(x, y)
        return weight * 2

    def writing_it(x, y):
        add_to(weight, y)
        return x * 2

    return reading_it, writing_it


@contextlib.contextmanager
def redirected(log, folder):
    """MindSpore writes its log to the descriptor of stderr, and its reports to the working folder."""
    stderr, here = os.dup(2), os.getcwd()
    os.dup2(log.fileno(), 2)
    os.chdir(folder)
    try:
        yield
    finally:
        os.dup2(stderr, 2)
        os.chdir(here)


class Works(unittest.TestCase):
    def test_parameters(self):
        for mode in CAPTURES:
            keys, values = (ms.Parameter(tensor(0), name=mode + name, requires_grad=False) for name in "kv")
            step = ms.jit(caching(keys, values), capture_mode=mode)
            with self.subTest(mode):
                self.assertEqual([step(tensor(x)).item() for x in (1, 2, 3)], [4, 8, 16])
                self.assertEqual((keys.item(), values.item()), (8, 7))

    def test_arguments(self):
        for mode in CAPTURES:
            step, total = ms.jit(on_arguments(), capture_mode=mode), tensor(0)
            with self.subTest(mode):
                self.assertEqual([step(total, tensor(x)).item() for x in (1, 2, 3)], [2, 6, 12])
                self.assertEqual(total.item(), 6)

    @unittest.skipIf(DEVICE == "CPU", "There MindSpore refuses to write to an argument that is a view.")
    def test_arguments_that_are_apart_in_one_buffer(self):
        both = tensor(1, 5)
        self.assertEqual(ms.jit(reading_another())(both[:1], both[1:], tensor(1)).item(), 10)
        self.assertEqual(both.tolist(), [2, 5])

    def test_one_tensor_for_two_arguments_of_the_op(self):
        total = tensor(3)
        self.assertEqual((ms.jit(on_arguments())(total, total).item(), total.item()), (12, 6))

    def test_an_argument_in_graph_mode(self):
        total, other, x = tensor(0), tensor(3), tensor(1)
        with graph_mode():
            cell = ReadingAnother()
            self.assertEqual([cell(total, other, x).item() for _ in range(2)], [6, 6])
        self.assertEqual(total.item(), 2)

    def test_the_items_of_a_mutable_list(self):
        total = tensor(0)
        for _ in range(2):
            ms.jit(on_first_item)(ms.mutable([total]), tensor(1))
        self.assertEqual(total.item(), 2)

    def test_an_optimiser_after_a_view_of_its_weight(self):
        weight = ms.Parameter(tensor(1, 2), name="weight")

        def loss(x):
            return weight.reshape(2, 1) * x * x

        def step(x):
            of_x, (of_weight,) = ms.grad(loss, 0, (weight,))(x)
            add_to(weight, of_weight)
            return of_x

        self.assertEqual(ms.jit(step)(tensor(3, 4).reshape(2, 1)).tolist(), [[6], [16]])
        self.assertEqual(weight.tolist(), [10, 18])

    def test_fresh_results_in_a_sequence(self):
        def bump(x):
            first, second = ops.zeros(1), x * 2
            bump_each((first, second))
            return first + second

        self.assertEqual([ms.jit(bump)(tensor(1)).item() for _ in range(2)], [4, 4])

    def test_equal_results_stay_apart(self):
        def bump(x):
            first, second, third = x * 2, x * 2, x * 2
            add_to(first, x)
            add_to(second, first)
            return first * 100 + second * 10 + third

        self.assertEqual(ms.jit(bump)(tensor(1)).item(), 352)

    def test_a_write_that_is_not_differentiated(self):
        def loss(x):
            return x * halve_quietly(x + x)

        for gradient in (ms.grad(loss), ms.jit(ms.grad(loss))):
            self.assertEqual(gradient(tensor(1, 2, 3)).tolist(), [1, 2, 3])

    def test_a_gradient_does_not_reach_into_the_one_before(self):
        x, total = tensor(1), tensor(1)

        def loss(x):
            add_to(total, x * 3)
            return total * total

        self.assertEqual([ms.grad(loss)(x).item() for _ in range(3)], [24, 42, 60])

    def test_an_outer_gradient_through_what_an_inner_one_wrote(self):
        def cube(x):
            return add_to(ops.zeros(1), x * x * x)

        def value_and_slope(x):
            value, slope = ms.value_and_grad(cube)(x)
            return value + slope

        self.assertEqual(ms.grad(value_and_slope)(tensor(2)).item(), 24)

    def test_the_copy_that_refusals_advise(self):
        def step(x):
            grown = grow(x, 0.0)
            column = x.copy().reshape(1, 1)
            return add_to(grown.copy(), x) + add_to(x.copy(), x) + column * grown

        for function, wanted in [(step, 21), (ms.jit(step), 21), (ms.jit(ms.grad(step)), 4)]:
            self.assertEqual(function(tensor(5)).item(), wanted)

    @unittest.skipUnless(DEVICE == "CPU", "The stand-in has no ZerosLike.")
    def test_a_read_ahead_of_the_write_to_zeros_like(self):
        def step(x):
            total = ops.zeros_like(x)
            result = add_to(total, x + total * 2)
            return total * 2 + result

        self.assertEqual(ms.jit(step)(tensor(5)).item(), 15)

    def assert_as_eagerly(self, *functions):
        for function in functions:
            with self.subTest(function.__name__):
                compiled, (ours, theirs) = ms.jit(function), (tensor(1), tensor(1))
                for _ in range(2):
                    self.assertEqual(compiled(ours, tensor(5)).item(), function(theirs, tensor(5)).item())
                self.assertEqual(ours.item(), theirs.item())

    def test_a_result_that_nothing_needs(self):
        def in_a_tuple(x, y):
            return (add_to(x, y), y * 2)[1] + x

        def in_a_list(x, y):
            items = [store(x, y) * 2, y * 2]
            return items[1] + x

        def for_its_shape(x, y):
            total = add_to(x, y)
            return x * (total.shape[0] + 1) * store(x, y).ndim

        def in_an_untaken_branch(x, y):
            total = add_to(x, y)
            return total if y.ndim == 5 else x * 2

        def before_a_lambda(x, y):
            add_to(x, y)
            return elsewhere.apply(lambda it: it * 2, x)

        def in_a_context(x, y):
            with CONTEXT:
                doubled = (add_to(x, y), y * 2)[1]
                return doubled + x
            return None

        def before_a_comprehension(x, y):
            add_to(x, y)
            return [elsewhere.apply(lambda it: it * factor, x) for factor in (2, 3)][1]  # noqa: B023

        def updating(x, y):
            x = add_to(x, y)
            return y * 2, x

        def returned_by_its_name(x, y):
            return updating(x, y)[0] + x

        def in_another_file(x, y):
            return elsewhere.ignoring(add_to, x, y)

        self.assert_as_eagerly(in_a_tuple, in_a_list, for_its_shape, in_an_untaken_branch)
        self.assert_as_eagerly(before_a_lambda, before_a_comprehension)
        self.assert_as_eagerly(in_a_context, returned_by_its_name, in_another_file)

    @unittest.skipUnless(DEVICE == "CPU", "The stand-in cannot run Assign.")
    def test_a_primitive_in_a_function_that_gives_a_constant(self):
        assign = ops.Assign()
        ours, theirs = (ms.Parameter(tensor(1), name=name) for name in ("ours", "theirs"))

        def update(x):
            doubled = ops.add(x, x)
            store_op(ours, doubled)
            _unread = assign(theirs, doubled)
            return 3

        def step(x):
            return x * update(x)

        self.assertEqual((ms.jit(step)(tensor(5)).item(), ours.item(), theirs.item()), (15, 11, 10))

    def test_a_tensor_made_from_constants(self):
        def read_ahead_of_the_result(_, y):
            made = ops.ones(1)
            return made * 2 + add_to(made, y) + made * 2

        def read_by_the_op(_, y):
            made = ops.ones(1)
            add_to(made, made * 2)
            return made + y * 2

        def computed(_, y):
            made = ops.zeros(1) + 1
            add_to(made, y)
            return made * 2

        self.assert_as_eagerly(read_ahead_of_the_result, read_by_the_op, computed)

    @unittest.skipUnless(DEVICE == "CPU", "The stand-in compares nothing.")
    def test_starting_again_is_silent(self):
        def step(_, y):
            made = ops.full((1,), 3.0, dtype=ms.float32)
            if y > 0:
                add_to(made, made * 2)
            return made * 2

        with tempfile.TemporaryFile() as log, tempfile.TemporaryDirectory() as folder:
            with redirected(log, folder):
                self.assertEqual(ms.jit(step)(tensor(1), tensor(5)).item(), 18)
            log.seek(0)
            self.assertNotIn(b"ANALYZER", log.read())
            self.assertEqual(os.listdir(folder), [])

    def test_a_gradient_of_a_graph_that_starts_again(self):
        def loss(x):
            made = ops.ones(1)
            return elsewhere.ignoring(add_to, made, x * x)

        for gradient in (ms.grad(loss), ms.grad(ms.jit(loss)), ms.jit(ms.grad(loss))):
            self.assertEqual([gradient(tensor(3)).item() for _ in range(2)], [24, 24])

    def test_a_graph_that_does_not_write_keeps_its_constants(self):
        def size(x):
            shape = ops.shape(x)
            return shape[0] * 2

        def step(x):
            return x * (ops.isconstant(ops.ones(1)) and ops.isconstant(size(x)))

        self.assertEqual(ms.jit(step)(tensor(3)).item(), 3)

    def test_a_parameter_that_is_named_and_passed(self):
        weight = ms.Parameter(tensor(1), name="named_and_passed", requires_grad=False)
        self.assertEqual([ms.jit(it)(weight, tensor(5)).item() for it in beside(weight)], [12, 22])

    def test_a_tensor_for_a_float(self):
        def call(x, rate):
            return grow(x, rate)

        for function in (call, ms.jit(call)):
            self.assertAlmostEqual(function(tensor(1), ms.Tensor(2.0)).item(), np.exp(2), places=5)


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
