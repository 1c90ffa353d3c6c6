"""Draws all actions of the main job, and those that one edit runs, from two execution logs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from benchmarks.under_bazel import editor
from harness.bazel import SHARED_CACHE, Action, Workspace
from harness.scratch import copy_sources

_TARGET, _EDITED = "//ops:pyboost_ascend", "relu"
_LEFT, _TOP, _STEP, _CELL = 90, 62, 26, 20
_RAN, _KEPT, _INK = "#d9480f", "#d5dbe1", "#24292f"


def draw(scratch: Path) -> str:
    with Workspace(copy_sources(scratch / "picture"), scratch / "picture_output") as workspace:
        everything = workspace.build(f"--disk_cache={SHARED_CACHE}", _TARGET)
        editor(workspace.root / f"ops/{_EDITED}_op.yaml")()
        rerun = workspace.misses("--disk_cache=", _TARGET)
        ops = sorted(path.name.removesuffix("_op.yaml") for path in workspace.root.glob("ops/*_op.yaml"))
    return _svg(ops, everything, {action.outputs[0] for action in rerun})


def _owner(action: Action, ops: Sequence[str]) -> str | None:
    """The op whose files alone the action writes."""
    named = {PurePosixPath(path).name.partition(".")[0] for path in action.outputs}.intersection(ops)
    return named.pop() if len(named) == 1 else None


def _text(x: int, y: int, words: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}" fill="{_INK}" {attributes}>{words}</text>'


def _svg(ops: Sequence[str], actions: Sequence[Action], rerun: set[str]) -> str:
    def square(column: int, row: int, action: Action) -> str:
        place = f'x="{_LEFT + column * _STEP}" y="{_TOP + row * _STEP}" width="{_CELL}" height="{_CELL}"'
        return f'<rect {place} rx="3" fill="{_RAN if action.outputs[0] in rerun else _KEPT}"/>'

    def label(row: int, words: str) -> str:
        return _text(_LEFT - 10, _TOP + row * _STEP + 15, words, 'text-anchor="end"')

    owned: defaultdict[str | None, list[Action]] = defaultdict(list)
    for action in sorted(actions, key=lambda action: (action.mnemonic != "OpgenGenerate", action.outputs)):
        owned[_owner(action, ops)].append(action)
    depth = max(len(owned[op]) for op in ops)
    shared_row = depth + 3
    parts = [label(0, "generate"), label(1, "compile"), label(shared_row, "shared")]
    for column, op in enumerate(ops):
        parts += [square(column, row, action) for row, action in enumerate(owned[op])]
        x, y = _LEFT + column * _STEP + 14, _TOP + depth * _STEP + 4
        parts.append(_text(x, y, op, f'font-size="11" text-anchor="end" transform="rotate(-60 {x} {y})"'))
    for index, action in enumerate(owned[None]):
        parts.append(square(index % len(ops), shared_row + index // len(ops), action))
    width = _LEFT + len(ops) * _STEP + 20
    height = _TOP + (shared_row + 1 + (len(owned[None]) - 1) // len(ops)) * _STEP + 14
    title = f"A new argument on {_EDITED} runs {len(rerun)} of the {len(actions)} actions of {_TARGET}."
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            'font-family="sans-serif" font-size="13">',
            f'<rect width="{width}" height="{height}" fill="white"/>',
            _text(_LEFT, 24, title, 'font-size="15" font-weight="bold"'),
            _text(_LEFT, 44, "Each square is an action. The orange ones ran, and the grey ones were kept."),
            *parts,
            "</svg>\n",
        ]
    )
