"""Generation and compilation under a warm Bazel server."""

from __future__ import annotations

import itertools
import re
import shutil
import statistics
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import yaml

from benchmarks.measuring import MINDSPORE, Paired, Row, paired, timed
from harness.bazel import Workspace, consumer, having
from harness.paths import ROOT

_PATH_LENGTH = 100
_QUIET = ("--noshow_progress", "--show_result=0")

_BUILD = """\
load("@rules_opgen//rules:defs.bzl", "op_library", "pyboost_sources")
op_library(name = "ops", srcs = glob(["**/*_op.yaml"]), allow = ["repeated-key", "unknown-key"], {attributes})
pyboost_sources(name = "generated", ops = [":ops"])
"""
_NOOP_BUILD = """\
load(":noop.bzl", "noop")
noop(name = "one", srcs = glob(["**/*_op.yaml"]), outputs_each = 1)
noop(name = "all", srcs = glob(["**/*_op.yaml"]), outputs_each = {outputs})
"""


def rows(scratch: Path, repeats: int) -> Iterator[Row]:
    with consumer(scratch / "module", scratch / "output") as workspace:
        yield from _corpus_rows(workspace, repeats)
        yield _catalog_row(workspace, repeats)
        yield from _scale_rows(workspace, repeats)


def _build(workspace: Workspace, target: str) -> float:
    return timed(lambda: workspace.run("build", *_QUIET, target))


def editor(op_file: Path) -> Callable[[], None]:
    """Each call gives the op another new last argument."""
    original, numbers = op_file.read_text(), itertools.count()

    def edit() -> None:
        ops = yaml.safe_load(original)
        next(iter(ops.values()))["args"][f"extra{next(numbers)}"] = {"dtype": "int", "default": 0}
        op_file.write_text(yaml.safe_dump(ops, sort_keys=False))

    return edit


def _after_edit(workspace: Workspace, op_file: Path, target: str) -> Callable[[], float]:
    edit = editor(op_file)

    def measure() -> float:
        edit()
        return _build(workspace, target)

    return measure


def _from_nothing(workspace: Workspace, target: str) -> Callable[[], float]:
    """Execution alone: the target is analysed, but no output or action cache entry exists."""

    def measure() -> float:
        workspace.run("clean")
        workspace.run("build", "--nobuild", *_QUIET, target)
        return _build(workspace, target)

    return measure


def _corpus_rows(workspace: Workspace, repeats: int) -> Iterator[Row]:
    folder = workspace.root / "corpus"
    for path in MINDSPORE.rglob("*.yaml"):
        workspace.write(f"corpus/{path.relative_to(MINDSPORE)}", path.read_text(encoding="utf-8"))
    shutil.copy(ROOT / "benchmarks/noop.bzl", folder)
    names = {path.name: list(yaml.safe_load(path.read_bytes())) for path in folder.rglob("*_op.yaml")}
    misnamed = {file: ops for file, ops in names.items() if ops != [file.removesuffix("_op.yaml")]}
    attributes = f'docs = glob(["**/*_doc.yaml"]), aclnn_config = "aclnn_config.yaml", op_names = {misnamed}'
    build = _BUILD.format(attributes=attributes)
    workspace.write("corpus/BUILD.bazel", build)
    outputs = len(having("OpgenGenerate", workspace.build("//corpus:generated"))[0].outputs)
    workspace.write("corpus/BUILD.bazel", _NOOP_BUILD.format(outputs=outputs).replace("\n", f"\n{build}", 1))

    generate = _from_nothing(workspace, "//corpus:generated")
    few = max(1, repeats // 2)
    same_outputs = paired(generate, few, _from_nothing(workspace, "//corpus:all"))
    yield same_outputs.row("Bazel, empty cache: generate the corpus", 1.5, "x idle actions")
    one_output = paired(generate, few, _from_nothing(workspace, "//corpus:one"), warm_up=0)
    yield one_output.row("  against idle actions with one output each", None, "x idle actions")

    edited = _after_edit(workspace, folder / "yaml/add_ext_op.yaml", "//corpus:generated")
    yield paired(edited, repeats, warm_up=2).row("Bazel: regenerate after one edit in the corpus", 1)


def _catalog_row(workspace: Workspace, repeats: int) -> Row:
    shutil.copytree(ROOT / "ops", workspace.root / "ops")
    for build in (workspace.root / "ops").rglob("BUILD.bazel"):
        build.write_text(re.sub(r'"//(kernel|rules|runtime)', r'"@rules_opgen//\1', build.read_text()))
    edited = _after_edit(workspace, workspace.root / "ops/relu_op.yaml", "//ops:pyboost_ascend")
    return paired(edited, repeats, warm_up=2).row("Bazel: edit a catalog op, until the library is linked", 3)


def _write_copies(workspace: Workspace, package: str, copies: int) -> Path:
    """Writes the corpus so many times under new names and long paths, and gives one of the files."""
    for number, path in enumerate(sorted(MINDSPORE.rglob("*_op.yaml"))):
        ((name, op),) = yaml.safe_load(path.read_bytes()).items()
        for copy in range(copies):
            unique = f"{name}_{number}_{copy}"
            file = f"{package}/{'d' * (_PATH_LENGTH - len(f'{package}//{unique}_op.yaml'))}/{unique}_op.yaml"
            renamed = {key: value for key, value in op.items() if key not in ("class", "function")}
            workspace.write(
                file,
                yaml.safe_dump({unique: renamed | {"class": {"name": f"C{number}x{copy}"}}}, sort_keys=False),
            )
    workspace.write(f"{package}/BUILD.bazel", _BUILD.format(attributes=""))
    return next((workspace.root / package).rglob("add_ext_*_0_op.yaml"))


def _median_build(workspace: Workspace, target: str, repeats: int, prepare: Callable[[], None]) -> float:
    def measure() -> float:
        prepare()
        return _build(workspace, target)

    return statistics.median([measure() for _ in range(2 + repeats)][2:])  # The first two warm up.


def _scale_rows(workspace: Workspace, repeats: int) -> Iterator[Row]:
    seconds, heap, actions, edits, idle = [], [], [], [], []
    for package, copies in (("small", 1), ("large", 10)):
        edit = editor(_write_copies(workspace, package, copies))
        target = f"//{package}:generated"
        workspace.run("clean")
        seconds.append(_build(workspace, target))
        heap.append(float(workspace.run("info", "used-heap-size-after-gc").stdout.strip().removesuffix("MB")))
        edit()
        actions.append(Counter(action.mnemonic for action in workspace.build(target)))
        # The two sizes cannot alternate: Bazel checks the outputs of all that its server has built.
        edits.append(_median_build(workspace, target, repeats, edit))
        idle.append(_median_build(workspace, target, repeats, lambda: None))
    unit = "x 524 files"
    yield Row(
        "5,240 op files: time",
        seconds[1] / seconds[0],
        unit,
        12,
        "{1:.1f} s against {0:.1f} s".format(*seconds),
    )
    yield Row(
        "5,240 op files: Bazel's heap",
        heap[1] / heap[0],
        unit,
        12,
        "{1:.0f} MB against {0:.0f} MB".format(*heap),
    )
    for measure, (few, many), limit in (
        ("regenerate after one edit", edits, 2),
        ("build with no edit", idle, None),
    ):
        yield Paired(many / few, many, few).row(f"5,240 op files: {measure}", limit, unit)
    small, large = (count.total() for count in actions)
    yield Row(
        "5,240 op files: actions after an edit",
        large / small,
        unit,
        1,
        ", ".join(sorted(actions[1].elements())),
    )
