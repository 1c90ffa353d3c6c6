"""Arguments, gradients, writes and graphs."""

import unittest

import example_ops as ops
import torch
from torch.testing import assert_close


def variable(*shape):
    return torch.randn(shape, dtype=torch.float64, requires_grad=True)


class Arguments(unittest.TestCase):
    def test_defaults_and_casts(self):
        x = torch.tensor([1.0, 2.0])
        assert_close(ops.axpy(x, x), 2 * x)
        assert_close(torch.ops.example_ops.axpy(x, x), 2 * x)
        assert_close(ops.axpy(x, 1, alpha=2), 2 * x + 1)
        assert_close(ops.sum_squares(x, 0), torch.tensor(5.0))
        assert_close(ops.affine(x, x), x * x)
        assert_close(ops.snap(x.double(), step=2), torch.tensor([0.0, 2.0]))

    def test_promotion(self):
        x = torch.tensor([1.0, 2.0], dtype=torch.float64)
        assert_close(ops.axpy(x.float(), x), 2 * x)
        assert_close(ops.axpy(x, 0.1), x + 0.1, rtol=0, atol=0)
        assert_close(ops.axpy(x.int(), 0.5), x.float() + 0.5)
        with self.assertRaisesRegex(TypeError, "'total' is written in place, so it cannot be promoted"):
            ops.add_square(x.float(), x)

    def test_errors_name_the_op(self):
        x = torch.ones(2)
        for kind, text, call in [
            (TypeError, "'axpy', 'alpha' must be float or int, but got str", lambda: ops.axpy(x, x, "2")),
            (TypeError, "'snap', 'step' must be number, but got NoneType", lambda: ops.snap(x)),
            (TypeError, "'sin_cos', the dtype must be", lambda: ops.sin_cos(x.int())),
            (TypeError, "'sin_cos', tensors must be strided", lambda: ops.sin_cos(x.to_sparse())),
            (ValueError, "'chop', 'sizes' must add up", lambda: torch.ops.example_ops.chop(x, [1])),
            (RuntimeError, "'axpy', tensors must be on one device", lambda: ops.axpy(x, x.to("meta"))),
        ]:
            with self.subTest(text), self.assertRaisesRegex(kind, f"^For {text}"):
                call()


class Gradients(unittest.TestCase):
    def test_gradcheck(self):
        x, y, row = variable(2, 3), variable(2, 3), variable(3)
        calls = [
            (lambda total, x: ops.add_square(total * 3, x), (x, y)),
            (lambda x: ops.add_square(same := x * 3, same), (x,)),
            (lambda x, row: (ops.add_square((whole := x * 3)[1], row), whole), (x, row)),
            (ops.affine, (x, row, variable(3))),
            (ops.affine, (x, row)),
            (torch.ops.example_ops.axpy, (x, y, 2.5)),
            (ops.axpy, (x, variable())),
            (lambda x, y: ops.axpy(x, y).mul_(2), (x, y)),  # Its backward does not use `out`.
            (torch.vmap(ops.axpy), (x, y)),
            (ops.chop, (x, (2, 4))),
            (lambda x, row: ops.ravel_all([x, row, x]), (x, row)),
            (ops.sin_cos, (x,)),
            (ops.sum_squares, (x, -1)),
        ]
        for index, (function, inputs) in enumerate(calls):
            with self.subTest(index):
                self.assertTrue(torch.autograd.gradcheck(function, inputs))
                self.assertTrue(torch.autograd.gradgradcheck(function, inputs, fast_mode=True))

    def test_no_gradient_is_lost_in_silence(self):
        x = variable(2)
        with self.assertRaisesRegex(RuntimeError, "Define snap_backward"):
            ops.snap(x, step=1).sum().backward()
        with self.assertRaisesRegex(RuntimeError, "'total' needs a gradient and is a leaf"):
            ops.add_square(x, x)
        with torch.autograd.forward_ad.dual_level(), self.assertRaisesRegex(NotImplementedError, "jvp"):
            ops.sin_cos(torch.autograd.forward_ad.make_dual(torch.ones(2), torch.ones(2)))
        kept = torch.ones(2, dtype=torch.float64)
        product = x * kept
        ops.add_square(kept, kept)
        with self.assertRaisesRegex(RuntimeError, "modified by an inplace operation"):
            product.sum().backward()

    def test_a_call_without_a_gradient_goes_straight_to_the_kernel(self):
        def dispatched(x):
            with torch.profiler.profile() as profile:
                ops.sin_cos(x)
            return "example_ops::sin_cos" in {event.name for event in profile.events()}

        self.assertEqual([dispatched(variable(2).detach()), dispatched(variable(2))], [False, True])


class Graphs(unittest.TestCase):
    def test_one_graph_has_the_formula_for_all_lengths(self):
        graphs = []

        def function(x, y):
            return ops.ravel_all([x, ops.axpy(y, 2), x]).shape[0] * ops.sum_squares(x, 0)

        compiled = torch.compile(
            function, backend=lambda graph, _: graphs.append(graph) or graph, dynamic=True
        )
        for rows, columns in [(2, 3), (5, 4), (7, 9)]:
            x, y = torch.randn(rows, columns), torch.randn(rows + 9)
            assert_close(compiled(x, y), function(x, y))
        self.assertEqual(len(graphs), 1)

    def test_export(self):
        class Model(torch.nn.Module):
            def forward(self, total, x):
                return ops.ravel_all(ops.sin_cos(ops.add_square(total, x)))

        length = {0: torch.export.Dim("length")}
        program = torch.export.export(
            Model(), (torch.ones(3), torch.ones(3)), dynamic_shapes=(length, length)
        )
        for module in (program.module(), program.run_decompositions({}).module()):
            total, x = torch.ones(5), torch.arange(5.0)
            assert_close(module(total, x), torch.cat([(1 + x * x).sin(), (1 + x * x).cos()]))
            assert_close(total, 1 + x * x)

    def test_inference_mode_and_meta_tensors(self):
        with torch.inference_mode():
            assert_close(ops.add_square(torch.ones(2), torch.ones(2)), torch.full((2,), 2.0))
        self.assertEqual(ops.sum_squares(torch.ones(2, 3, device="meta"), 0).shape, (3,))
