"""Expands a kernel's `arg_meta` into the keys that it is registered under.

The runtime builds its key from each value of a call that is one tensor: the arguments in the schema's order,
then the return slot. A list of tensors or an absent optional one adds nothing. The exporter fills the return
slot with the out argument if there is just one, and with a list of them if there are several.

ExecuTorch's own spelling, kept for comparison, has the written order, no return slot, and a comma after a
dim order of rank 1.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence

from opgen.diagnostics import Diagnostics, did_you_mean
from opgen.executorch.model import DEFAULT_KEY, DTYPES, Entry, Kernel, Row, TensorMeta
from opgen.executorch.schema import Schema

MAX_KEYS_PER_KERNEL = 2000  # The default capacity of the whole registry.
_MAX_KEY_LENGTH = 658  # The runtime's buffer, less the terminator.
_RETURN = "return"  # Stands in `arg_meta` for a result that is no argument.


def rows_of(entry: Entry, kernel: Kernel, upstream: bool, diagnostics: Diagnostics) -> Iterator[Row]:
    if not kernel.arg_meta:
        yield Row(entry, DEFAULT_KEY, frozenset(), kernel)
        return
    aliases = {meta.type_alias: meta.dtypes for meta in kernel.arg_meta}
    if math.prod(map(len, aliases.values())) > MAX_KEYS_PER_KERNEL:
        raise kernel.written.error(
            f"this kernel's dtypes combine to over the limit of {MAX_KEYS_PER_KERNEL:,} keys"
        )
    tensors: Sequence[TensorMeta] = kernel.arg_meta
    if not upstream:
        tensors = (
            _in_call(entry.schema, kernel) if entry.schema else _assumed_call(entry, kernel, diagnostics)
        )
    orders = [",".join(map(str, t.dim_order)) + "," * (upstream and len(t.dim_order) == 1) for t in tensors]
    for dtypes in itertools.product(*aliases.values()):
        numbers = dict(zip(aliases, map(DTYPES.index, dtypes), strict=True))
        key = "v1/" + "|".join(
            f"{numbers[t.type_alias]};{order}" for t, order in zip(tensors, orders, strict=True)
        )
        if len(key) > _MAX_KEY_LENGTH:
            raise kernel.written.error(
                f"this kernel's key is over the runtime's limit of {_MAX_KEY_LENGTH} characters"
            )
        yield Row(entry, key, frozenset(dtypes), kernel)


def _in_call(schema: Schema, kernel: Kernel) -> list[TensorMeta]:
    given = {meta.argument.text: meta for meta in kernel.arg_meta}
    tensors = [argument for argument in schema.arguments if argument.is_single_tensor]
    names = [tensor.name for tensor in tensors] + _return_slot(schema)
    for name, meta in given.items():
        if name in names:
            continue
        if argument := next((argument for argument in schema.arguments if argument.name == name), None):
            raise meta.argument.error(f"'{name}' is of type {argument.type}; keys hold only single tensors")
        raise meta.argument.error(
            f"'{schema.op}' has no argument {meta.argument.quoted}{did_you_mean(name, names)}"
        )
    optional = {tensor.name for tensor in tensors if tensor.suffix == "?"}
    if missing := [
        f"'{name}'" for name in dict.fromkeys(names) if name not in given and name not in optional
    ]:
        message = f"'arg_meta' lacks {', '.join(missing)}, so no call would match; keys hold every tensor"
        raise kernel.arg_meta[0].argument.error(message)
    return [given[name] for name in names if name in given]


def _return_slot(schema: Schema) -> list[str]:
    """The name of the tensor in the slot, if it holds one."""
    held = schema.outs or schema.results
    if len(held) != 1 or not held[0].is_single_tensor:
        return []
    aliased = [argument.name for argument in schema.arguments if argument.alias == held[0].alias]
    return [held[0].name] if schema.outs else aliased[:1] if held[0].is_mutable and aliased else [_RETURN]


def _assumed_call(entry: Entry, kernel: Kernel, diagnostics: Diagnostics) -> list[TensorMeta]:
    """Only `check` and `dump` get here, as there is no generating without a schema."""
    message = (
        f"without --native_functions, the keys of '{entry.op}' assume that 'arg_meta' is in call order, "
        "and that only an argument named 'out' is returned"
    )
    diagnostics.warn("assumed-key", entry.written.location, message)
    return [*kernel.arg_meta, *(meta for meta in kernel.arg_meta if meta.argument.text == "out")]
