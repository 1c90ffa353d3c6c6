"""What Paddle's YAML says about an op, as far as caching its gradient's shapes needs it."""

from __future__ import annotations

from dataclasses import dataclass

from opgen.words import Word


@dataclass(frozen=True)
class Signature:
    """Tensor arguments are inputs, and all others are attributes."""

    inputs: tuple[Word, ...]
    attributes: tuple[Word, ...]
    outputs: tuple[Word, ...]


@dataclass(frozen=True)
class Forward:
    """A grad op's `forward` line."""

    name: Word
    signature: Signature


@dataclass(frozen=True)
class Entry:
    """A forward op or a grad op. A grad op restates its `forward` op, often under other names."""

    name: Word
    signature: Signature
    forward: Forward | None
    backward: Word | None
    kernels: tuple[Word, ...]  # Empty for an op that invokes another.
    has_inplace_variant: bool


def texts(words: tuple[Word, ...]) -> list[str]:
    return [word.text for word in words]
