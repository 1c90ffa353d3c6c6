"""The programs and helpers that several of these tests share."""

import contextlib
import importlib

import mindspore as ms
from write_ops import add_to
from write_ops._support.internals import executor, jit_context, records_gradients

DEVICE = ms.get_context("device_target")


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


def beside(weight):
    def reading_it(x, y):
        add_to(x, y)
        return weight * 2

    def writing_it(x, y):
        add_to(weight, y)
        return x * 2

    return reading_it, writing_it
