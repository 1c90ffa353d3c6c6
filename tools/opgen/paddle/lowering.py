"""Works out which shapes each op's method reads and caches, and the attribute table.

The result holds no locations, so it stays the same when lines move. Bazel relies on that to skip shards.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from opgen.diagnostics import Diagnostics, InputError, Note, Vocabulary, did_you_mean, is_misspelling
from opgen.paddle.library import Library
from opgen.paddle.model import Entry, Forward, Signature, texts
from opgen.sharding import into_shards
from opgen.words import Word

_DIALECT = "pd_op."
_BLACK_LIST = ("fused_attention",)  # Paddle gives these variants no class.


class Method(NamedTuple):
    """The `CacheGradOpSymbolicShape` of one class. One without a `grad_op` can only throw."""

    op: str
    class_name: str
    grad_op: str | None = None
    inputs: tuple[tuple[str, str, int], ...] = ()  # Name, kind and index.
    outputs: tuple[tuple[str, int], ...] = ()  # Name, and index of the input that it is the gradient of.
    obstacle: str = ""  # Why it can only throw.


class Lowered(NamedTuple):
    methods: list[Method]
    attributes: dict[str, list[str]]


def lower(library: Library, diagnostics: Diagnostics) -> Lowered:
    lowered = Lowered([], {})
    classes: dict[str, Word] = {}
    for op, grad in _pairs(library, diagnostics):
        with diagnostics.recover():
            for origin, method in _methods(op, grad, library, diagnostics):
                _claim_class(classes, method.class_name, origin)
                lowered.methods.append(method)
        shared = sorted({*texts(op.signature.attributes)} & {*texts(grad.signature.attributes)})
        for name in (grad.name.text, *_variants(op)):
            lowered.attributes.setdefault(_DIALECT + name, shared)
    return lowered


def shard_methods(methods: list[Method], count: int) -> list[list[Method]]:
    """Sorted, so that moving an entry changes no shard."""
    return into_shards(sorted(methods, key=lambda method: method.class_name), count, lambda method: method.op)


def _pairs(library: Library, diagnostics: Diagnostics) -> Iterator[tuple[Entry, Entry]]:
    """Each op with its grad op, where both have a kernel."""
    names = Vocabulary(library.entries)
    for op in library.entries.values():
        if not op or not op.backward:
            continue
        if op.backward.text not in library.entries:
            if diagnostics.allows("missing-grad-op", op.backward.node.location):
                continue
            hint = names.did_you_mean(op.backward.text, other_than=op.name.text)
            message = f"grad op {op.backward.quoted} is not defined, so {op.name.quoted} gets no method{hint}"
            diagnostics.warn("missing-grad-op", op.backward.location, message)
        elif (grad := library.entries[op.backward.text]) and op.kernels and grad.kernels:
            yield op, grad


def _variants(op: Entry) -> list[str]:
    name = op.name.text
    names = [name, name + "_"] if op.has_inplace_variant and not name.endswith("_") else [name]
    return [name for name in names if name not in _BLACK_LIST]


def _class_name(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_")) + ("_Op" if name.endswith("_") else "Op")


def _claim_class(classes: dict[str, Word], name: str, origin: Word) -> None:
    if name[0].isdigit():
        raise origin.error(f"{origin.quoted} would need the class '{name}', which is no identifier")
    if name in classes:
        note = Note(classes[name].location, f"{classes[name].quoted} has it already")
        raise InputError(origin.location, f"{origin.quoted} needs the class '{name}'", note)
    classes[name] = origin


def _methods(
    op: Entry, grad: Entry, library: Library, diagnostics: Diagnostics
) -> Iterator[tuple[Word, Method]]:
    """Each method, with the name that its class comes from."""
    name = op.name.text
    if not _variants(op):
        return
    if not grad.forward:
        assert op.backward
        note = Note(grad.name.location, "it is defined here")
        raise InputError(op.backward.location, f"{grad.name.quoted} is no grad op: it has no 'forward'", note)
    forward = grad.forward.signature
    inputs = (
        *_tensor_inputs(grad, forward, diagnostics),
        *_mutable_inputs(op, grad, library, diagnostics),
    )
    outputs = _outputs(grad, forward, diagnostics)
    for variant in _variants(op):
        class_name = _class_name(variant)
        if not outputs:
            reason = f"the outputs of {grad.name.quoted} are not the gradients of its forward inputs"
            slip = _misspelt_gradient(grad, forward)
            yield op.name, _unimplemented(name, class_name, slip or op.name, reason, diagnostics, bool(slip))
            continue
        yield op.name, Method(name, class_name, _DIALECT + grad.name.text, inputs, outputs)
        for kernel in op.kernels if len(op.kernels) > 1 else ():
            if kernel.text != variant.rstrip("_"):
                class_name = _class_name(kernel.text + "_" * variant.endswith("_"))
                reason = f"{kernel.quoted} is a further kernel of {op.name.quoted}"
                yield kernel, _unimplemented(name, class_name, kernel, reason, diagnostics)
    if outputs:
        read = [(kind, index) for _, kind, index in inputs] + [("input", index) for _, index in outputs]
        _check_forward(op, grad.forward, read, len(library.mutable_attributes(op)), diagnostics)


def _check_forward(
    op: Entry, forward: Forward, read: list[tuple[str, int]], more_operands: int, diagnostics: Diagnostics
) -> None:
    """The method finds shapes by their places in `forward`, so those must be their places in the op."""
    note = Note(op.name.location, "the op is here")
    own, restated = op.signature, forward.signature
    for kind, index in read:
        what, words = ("input", restated.inputs) if kind == "input" else ("output", restated.outputs)
        count = len(own.inputs) + more_operands if kind == "input" else len(own.outputs)
        if index >= count:
            message = (
                f"{words[index].quoted} is {what} {index + 1} here, but {op.name.quoted} has only {count}"
            )
            raise InputError(words[index].location, message, note)
    if difference := _difference(op, forward):
        diagnostics.warn("forward-mismatch", forward.name.location, f"'forward' {difference}", note)


def _difference(op: Entry, forward: Forward) -> str | None:
    """Other names for the arguments are none: Paddle's own files have many."""
    if forward.name.text.rstrip("_") != op.name.text.rstrip("_"):
        return f"restates {forward.name.quoted}, but this is the grad op of {op.name.quoted}"
    for what, own, restated in (
        ("inputs", texts(op.signature.inputs), texts(forward.signature.inputs)),
        ("outputs", texts(op.signature.outputs), texts(forward.signature.outputs)),
    ):
        if len(own) != len(restated):
            return f"and {op.name.quoted} have different numbers of {what}: {len(restated)} and {len(own)}"
        if len(set(restated)) < len(restated):
            return f"gives two {what} one name, which stands for the first"
        if any(name != other and name in own for name, other in zip(restated, own, strict=True)):
            return f"has the {what} of {op.name.quoted} in another order; shapes are found by position"
    return None


def _unimplemented(
    op: str, class_name: str, at: Word, reason: str, diagnostics: Diagnostics, is_slip: bool = False
) -> Method:
    diagnostics.warn(
        "unimplemented-method",
        at.location,
        f"the method of {class_name} can only throw: {reason}",
        is_slip=is_slip,
    )
    return Method(op, class_name, obstacle=reason)


def _misspelt_gradient(grad: Entry, forward: Signature) -> Word | None:
    gradients = [name + "_grad" for name in texts(forward.inputs)]
    others = (word for word in grad.signature.outputs if word.text not in gradients)
    return next((word for word in others if any(is_misspelling(word.text, name) for name in gradients)), None)


def _tensor_inputs(
    grad: Entry, forward: Signature, diagnostics: Diagnostics
) -> Iterator[tuple[str, str, int]]:
    known: dict[str, tuple[str, int]] = {}
    for kind, words, suffix in (
        ("input", forward.inputs, ""),
        ("output", forward.outputs, ""),
        ("output_grad", forward.outputs, "_grad"),
    ):
        for index, word in enumerate(words):
            known.setdefault(word.text + suffix, (kind, index))
    for word in grad.signature.inputs:
        if word.text in known:
            yield word.text, *known[word.text]
        else:
            message = f"{word.quoted} is no input, output or output's gradient in 'forward'"
            diagnostics.error(word.location, message + did_you_mean(word.text, known))


def _mutable_inputs(
    op: Entry, grad: Entry, library: Library, diagnostics: Diagnostics
) -> Iterator[tuple[str, str, int]]:
    operands = library.mutable_attributes(op)
    needed = library.mutable_attributes(grad)
    for word in grad.signature.attributes:
        if word.text in needed and word.text in operands:
            yield word.text, "input", len(op.signature.inputs) + operands.index(word.text)
        elif word.text in needed:
            message = (
                f"attribute {word.quoted} may be a tensor in {grad.name.quoted}, but not in {op.name.quoted}"
            )
            diagnostics.error(word.location, message, Note(op.name.location, "the forward op is here"))


def _outputs(grad: Entry, forward: Signature, diagnostics: Diagnostics) -> tuple[tuple[str, int], ...]:
    """Empty where the grad op does not follow the convention at all."""
    gradients = [name + "_grad" for name in texts(forward.inputs)]
    names = texts(grad.signature.outputs)
    if not all(name.endswith("_grad") for name in names) or not any(name in gradients for name in names):
        return ()
    for word in grad.signature.outputs:
        if word.text not in gradients:
            message = f"{word.quoted} is the gradient of no input in 'forward'"
            diagnostics.error(word.location, message + did_you_mean(word.text, gradients))
    return tuple((name, gradients.index(name)) for name in names if name in gradients)
