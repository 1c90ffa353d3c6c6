"""The names of MindSpore that its manual does not promise. A package has it in `_support/`."""

import ast
import inspect
from collections.abc import Callable
from operator import attrgetter
from types import FunctionType
from typing import Any

import mindspore
from mindspore._c_expression import (
    GraphExecutor_,
    JitExecutor_,
    pi_jit_set_context,
    update_pijit_default_config,
)
from mindspore.common._grad_function import _Function as Function
from mindspore.context import _context
from mindspore.graph import register_custom_pass
from mindspore.ops._grad_experimental.grad_base import bprop_getters
from mindspore.ops._primitive_cache import _get_cache_prim as cached_primitive
from mindspore.ops._utils import arg_handler
from mindspore.ops.composite.multitype_ops.zeros_like_impl import zeros_like
from mindspore.ops.functional import is_sequence_shape_unknown, is_sequence_value_unknown
from mindspore.ops.operations._inner_ops import DynamicBroadcastGradientArgs
from mindspore.ops.primitive import prim_arg_register

if mindspore.__version__.startswith("2.8."):
    from mindspore._extends import parse as parsing
    from mindspore.common._pijit_context import PIJitCaptureContext
    from mindspore.common.api import _cell_graph_executor as cell_executor
    from mindspore.common.api import _pynative_executor as executor
    from mindspore.common.jit_context import jit_context

    _BACKWARD_RUNNERS = ["grad", "grad_aux"]
else:
    from mindspore.graph import _parse as parsing
    from mindspore.graph._utils.pijit_context import PIJitCaptureContext
    from mindspore.graph.api import _cell_graph_executor as cell_executor
    from mindspore.graph.api import _pynative_executor as executor
    from mindspore.graph.jit_context import jit_context

    _BACKWARD_RUNNERS = ["grad"]

__all__ = [
    "ASCEND_PLUGIN",
    "BYTECODE_WRAPPER",
    "FOLDED_MAKERS",
    "IMPLICIT_HANDLERS",
    "DynamicBroadcastGradientArgs",
    "Function",
    "after_bytecode_calls",
    "after_each_gradient",
    "arg_handler",
    "around_compiling",
    "bprop_getters",
    "cached_primitive",
    "executor",
    "inline_in_bytecode",
    "is_leaf",
    "is_sequence_shape_unknown",
    "is_sequence_value_unknown",
    "jit_context",
    "observe_graph_calls",
    "prim_arg_register",
    "records_gradients",
    "register_custom_pass",
    "rewrite_names",
    "rewrite_sources",
    "switch_device",
    "zeros_like",
]

ASCEND_PLUGIN = "libmindspore_ops_ascend.so"
# The code that calls a function with capture_mode="bytecode".
BYTECODE_WRAPPER = next(filter(inspect.iscode, PIJitCaptureContext._wrapper.__code__.co_consts))
# The primitives that make a new tensor, whose values the compiler computes.
FOLDED_MAKERS = ("Arange", "Eye", "FillV2", "Ones", "OnesLike", "Range", "Zeros")
IMPLICIT_HANDLERS = arg_handler.hidden_handlers

is_leaf = attrgetter("_is_leaf")
records_gradients = executor._executor.requires_grad
switch_device = _context().set_device_target  # ms.set_device works only once.


def inline_in_bytecode(module: str, paths: tuple[str, ...]) -> None:
    """Has capture_mode="bytecode" treat a module as it treats MindSpore.

    It follows a call into the module, where it would break its graph, and starts no graph in those files.
    """
    update_pijit_default_config(allowed_inline_modules=[module])
    pi_jit_set_context(skip_files=paths)


def after_bytecode_calls(finish: Callable[[object, bool], None]) -> None:
    """Tells it what stands for a function with capture_mode="bytecode", and whether its call has raised."""
    leave = PIJitCaptureContext.__exit__

    def leave_and_finish(context: object, *error: Any) -> None:
        leave(context, *error)
        finish(context, error[0] is not None)

    PIJitCaptureContext.__exit__ = leave_and_finish


def after_each_gradient(finish: Callable[[], None]) -> None:
    """Has it called whenever eager autograd has run backward, also within another gradient."""

    def finishing(run: Callable[..., Any]) -> Callable[..., Any]:
        def run_and_finish(*arguments: Any) -> Any:
            try:
                return run(*arguments)
            finally:
                finish()

        return run_and_finish

    for name in _BACKWARD_RUNNERS:
        setattr(executor, name, finishing(getattr(executor, name)))


def around_compiling(run: Callable[[Callable[[], Any]], Any]) -> None:
    """Gives it each compilation from a function's source, which it can try more than once."""

    def wrapping(compile_graph: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *arguments: run(lambda: compile_graph(*arguments))

    for compiler in (GraphExecutor_, JitExecutor_):
        compiler.compile = wrapping(compiler.compile)


def rewrite_sources(rewrite: Callable[[FunctionType, ast.AST], ast.AST], names: dict[str, Any]) -> None:
    """The compiler reads the tree that it gives for a function, with `names` among the globals."""
    parse = parsing.Parser.parse

    def parse_and_rewrite(parser: Any) -> tuple[Any, Any]:
        tokens, tree = parse(parser)
        parser.global_namespace.dicts += (names,)
        return tokens, tree and rewrite(parser.fn, tree)

    parsing.Parser.parse = parse_and_rewrite


def rewrite_names(rewrite: Callable[[object], object]) -> None:
    """The compiler takes what it gives for the value of a global, a free variable or a Cell's attribute."""
    resolve = parsing.resolve_symbol
    parsing.resolve_symbol = lambda namespace, name: rewrite(resolve(namespace, name))


def observe_graph_calls(observer: Callable[[str, tuple[Any, ...]], None]) -> None:
    """Tells it a graph once that is compiled, and the graph with its arguments around each run.

    Before a graph is compiled, both are empty.
    """
    set_phase, run_function, compile_cell = (
        executor.set_jit_compile_phase,
        executor.grad_jit,
        cell_executor.compile,
    )
    function_graph = ""

    def observed(graph: str, arguments: tuple[Any, ...], run: Callable[[], Any]) -> Any:
        observer(graph, arguments)
        result = run()
        observer(graph, arguments)  # While gradients are recorded, the backend compiles in the first run.
        return result

    def observed_set_phase(phase: str) -> None:
        nonlocal function_graph
        function_graph = phase
        observer(phase, ())
        set_phase(phase)

    def observed_function(*arguments: Any) -> Any:
        return observed(function_graph, arguments, lambda: run_function(*arguments))

    def observed_compile(*arguments: Any, **keywords: Any) -> Any:
        observer("", ())
        phase, is_new = compile_cell(*arguments, **keywords)
        observer(phase, ())
        return phase, is_new

    def observing(call: Callable[..., Any]) -> Callable[..., Any]:
        return lambda self, arguments, phase: observed(phase, arguments, lambda: call(self, arguments, phase))

    executor.set_jit_compile_phase, executor.grad_jit = observed_set_phase, observed_function
    cell_executor.compile = observed_compile
    # They run a Cell in GRAPH_MODE, and one whose phase is "prefill" or "increment".
    for runner in (GraphExecutor_, JitExecutor_):
        runner.__call__ = observing(runner.__call__)
