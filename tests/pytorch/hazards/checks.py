"""Infer functions that are hard to follow, writes, odd names, and kernels that the checker must catch."""

import unittest

import hazards
import torch
from hazards.testing import CheckFailure, check_op
from torch.testing import assert_close


def compiled(function, graphs, **options):
    torch.compiler.reset()
    return torch.compile(function, backend=lambda graph, _: graphs.append(graph) or graph, **options)


class Shapes(unittest.TestCase):
    def test_a_graph_knows_each_length_and_is_guarded_only_where_infer_looks(self):
        for how, count in {"checks": 1, "branches": 2, "rounds": 2, "pins": 5}.items():
            graphs = []

            def length_of(x, how=how):
                return x.new_ones(hazards.window(x, how).shape)

            function = compiled(length_of, graphs, fullgraph=True, dynamic=True)
            with self.subTest(how):
                for length in (3, 4, 8, 9, 10):
                    assert_close(function(torch.ones(length)), length_of(torch.ones(length)))
                self.assertEqual(len(graphs), count)

    def test_a_length_that_depends_on_the_data_is_never_guessed(self):
        def function(x, how):
            return torch.ones(hazards.window(hazards.found(x), how).shape)

        checks = compiled(function, [], fullgraph=True)
        self.assertEqual(checks(torch.tensor([1.0, 0, 1, 1]), "checks").shape, (6,))
        with self.assertRaisesRegex(ValueError, "For 'window', 'x' has only 1"):
            checks(torch.tensor([1.0, 0, 0, 0]), "checks")
        for how in ("branches", "pins"):
            with self.assertRaisesRegex(Exception, "data-dependent"):
                compiled(function, [], fullgraph=True)(torch.ones(8), how)
        with_breaks = compiled(function, [])
        self.assertEqual(
            [len(with_breaks((torch.arange(8) < n).float(), "branches")) for n in (8, 2)], [3, 4]
        )


class Calls(unittest.TestCase):
    def test_a_buffer_is_updated_during_training(self):
        for tally in (hazards.tally, torch.compile(hazards.tally, backend="aot_eager", fullgraph=True)):
            x, total = torch.ones(2, requires_grad=True), torch.zeros(2)
            for _ in range(2):
                tally(x * 3, total).sum().backward()
            assert_close((total, x.grad), (torch.full((2,), 6.0),) * 2)
        with self.assertRaisesRegex(
            RuntimeError, "'total' needs a gradient, which passes through a write only"
        ):
            hazards.tally(x, x * 1)

    def test_storages_that_overlap(self):
        values = torch.tensor([1.0, 2, 3]).numpy()
        hazards.tally(torch.from_numpy(values[:2]), torch.from_numpy(values[1:]))
        self.assertEqual(values.tolist(), [1, 3, 5])

    def test_names_and_defaults(self):
        for function in (hazards.type, torch.ops.hazards.type):
            assert_close(function(torch.ones(1)), torch.tensor(-0.499))
            assert_close(function(self_=torch.ones(1), lambda_=2.0, float=[3, 4], step=5), torch.tensor(15.0))


class Checker(unittest.TestCase):
    def test_it_finds_each_fault(self):
        for how, check, text in [
            ("unwritten", "memory", "left element 2 of 'out' unwritten"),
            ("overruns", "memory", "wrote past the end of 'out'"),
            ("first", "empty", ""),
            (
                "gradient",
                "gradient",
                "the gradient of 'x' differs between the backward and finite differences",
            ),
            ("count", "gradient", r"a gradient, or None, for each of \(x, how\)"),
        ]:
            with (
                self.subTest(how),
                self.assertRaisesRegex(CheckFailure, f"fails the check '{check}': .*{text}"),
            ):
                check_op(hazards.faulty, [torch.rand(3), how], skip=["jit"])
        with self.assertRaisesRegex(CheckFailure, "output 0 differs between the op and the reference at"):
            check_op(hazards.faulty, [torch.ones(3)], reference=lambda x, _: -x)

    def test_it_names_what_it_checked(self):
        self.assertEqual(
            check_op(hazards.tally, [torch.rand(3), torch.rand(3)], skip=["jit"]),
            ["memory", "repeatable", "strided", "aliases", "empty", "gradient", "opcheck"],
        )
