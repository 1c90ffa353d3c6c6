"""The names of MindSpore 2.10 that its manual does not promise. A package has it in `_support/`."""

from operator import attrgetter

from mindspore.common._grad_function import _Function as Function
from mindspore.context import _context
from mindspore.graph import CustomPassType, register_custom_pass
from mindspore.graph.api import _pynative_executor as executor
from mindspore.graph.jit_context import jit_context
from mindspore.ops._grad_experimental.grad_base import bprop_getters
from mindspore.ops._primitive_cache import _get_cache_prim as cached_primitive
from mindspore.ops._utils import arg_handler
from mindspore.ops.composite.multitype_ops.zeros_like_impl import zeros_like
from mindspore.ops.functional import is_sequence_shape_unknown, is_sequence_value_unknown
from mindspore.ops.operations._inner_ops import DynamicBroadcastGradientArgs
from mindspore.ops.primitive import prim_arg_register

__all__ = [
    "ASCEND_PLUGIN",
    "BACKEND_STAGE",
    "FRONTEND_STAGE",
    "IMPLICIT_HANDLERS",
    "DynamicBroadcastGradientArgs",
    "Function",
    "arg_handler",
    "bprop_getters",
    "cached_primitive",
    "executor",
    "is_leaf",
    "is_sequence_shape_unknown",
    "is_sequence_value_unknown",
    "jit_context",
    "prim_arg_register",
    "records_gradients",
    "register_custom_pass",
    "switch_device",
    "zeros_like",
]

ASCEND_PLUGIN = "libmindspore_ops_ascend.so"
FRONTEND_STAGE, BACKEND_STAGE = CustomPassType.FULL_GRAPH, CustomPassType.PATTERN
IMPLICIT_HANDLERS = arg_handler.hidden_handlers

is_leaf = attrgetter("_is_leaf")
records_gradients = executor._executor.requires_grad
switch_device = _context().set_device_target  # ms.set_device works only once.
