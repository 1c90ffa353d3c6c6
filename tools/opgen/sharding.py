"""Assigns names to shards so that adding one moves no other."""

from collections.abc import Callable, Iterable
from typing import TypeVar

_Item = TypeVar("_Item")


def shard_of(name: str, count: int) -> int:
    """Equal to `shard_of` in rules/private/sharding.bzl: Starlark's `hash` is Java's `String.hashCode`."""
    code = 0
    for character in name:
        code = (31 * code + ord(character)) & 0xFFFFFFFF
    # Fibonacci hashing, as the low bits of that code barely differ between similar names.
    return ((code * 0x9E3779B1 & 0xFFFFFFFF) * count) >> 32


def into_shards(items: Iterable[_Item], count: int, name: Callable[[_Item], str]) -> list[list[_Item]]:
    shards: list[list[_Item]] = [[] for _ in range(count)]
    for item in items:
        shards[shard_of(name(item), count)].append(item)
    return shards
