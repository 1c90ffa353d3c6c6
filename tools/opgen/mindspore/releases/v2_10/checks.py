"""What the 2.10 wheel asks of an extension's ops. The command line and the rules both come here."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from absl import flags

from opgen.diagnostics import Diagnostics, Location, UsageError, did_you_mean
from opgen.mindspore.model import Op
from opgen.mindspore.pyboost.calls import lower_call
from opgen.mindspore.pyboost.release import Options, Release
from opgen.mindspore.pyboost.target import Job
from opgen.mindspore.releases.v2_10.package import own_ops
from opgen.mindspore.releases.v2_10.python_files import check_python_names
from opgen.mindspore.releases.v2_10.registration import registered_name
from opgen.mindspore.releases.v2_10.wheel_index import BuiltInClass, WheelIndex, index_wheel

_Problem = tuple[Location, str]


def define_wheel_flag(values: flags.FlagValues) -> None:
    text = "The folder of the installed package `mindspore`, to check the ops against its own."
    flags.DEFINE_string("mindspore", None, text, values)


def check_job(job: Job) -> None:
    """`allow` can waive an op that no extension can have, as MindSpore's own op files have some."""
    run, wheel = job.run, None
    if run.flags.mindspore:
        wheel = index_wheel(run.sources.base / run.flags.mindspore)
        if not wheel["classes"]:
            raise UsageError(
                f"--mindspore: '{run.flags.mindspore}' is not the folder of MindSpore 2.10's package"
            )
    elif job.options.replaces:
        raise UsageError("--replaces needs --mindspore, to compare the signatures")

    def warn(location: Location, message: str) -> None:
        run.diagnostics.warn("unusable-op", location, message)

    check_ops(job.library.ops, job.release, job.options, wheel, run.diagnostics, warn)


def check_ops(
    ops: Sequence[Op],
    release: Release,
    options: Options,
    wheel: WheelIndex | None,
    diagnostics: Diagnostics,
    report_unusable: Callable[[Location, str], None] | None = None,
) -> None:
    names = {op.name for op in ops}
    for name in sorted(options.replaces - names):
        raise UsageError(f"`replaces` names '{name}', which is no op{did_you_mean(name, names)}")
    own = own_ops(ops, options)
    check_python_names(own, diagnostics)
    for op in ops:
        for problem in _unusable(op, op.name in options.replaces):
            (report_unusable or diagnostics.error)(*problem)
    if wheel is None:
        return
    taken = set(wheel["primitives"])
    problems = [(op.location, _clash(op)) for op in own if registered_name(op) in taken]
    for op in ops:
        if op.name in options.replaces:
            problems += _differences(op, release, wheel["classes"].get(op.name))
    for problem in problems:
        diagnostics.error(*problem)


def _unusable(op: Op, is_built_in: bool) -> Iterator[_Problem]:
    if op.dispatch and op.dispatch.is_comm_op:
        yield op.location, "an extension cannot have a communication op"
    for before, arg in pairwise(op.args):
        if before.prim_init and not arg.prim_init and not is_built_in:
            yield (
                before.location,
                f"MindSpore passes 'prim_init' arguments last, so '{before.name}' must follow '{arg.name}'",
            )


def _clash(op: Op) -> str:
    name = registered_name(op)
    return (
        f"MindSpore has a built-in op named '{name}'. Rename op '{op.name}', or keep its function's name "
        f"and add `class: {{name: My{name}}}`. To take the built-in op's place, name it in `replaces`"
    )


def _differences(op: Op, release: Release, theirs: BuiltInClass | None) -> Iterator[_Problem]:
    """The first way in which the op's `Call` is not that of the wheel's class."""
    if theirs is None:
        yield (
            op.location,
            f"MindSpore has no PyBoost class for an op '{op.name}', so there is none to replace",
        )
        return
    if op.dispatch is None:
        yield op.location, f"op '{op.name}' needs `dispatch` to replace a built-in op"
        return
    if op.class_name != theirs["name"]:
        yield (
            op.location,
            f"MindSpore's '{op.name}' has another class; add `class: {{name: {theirs['name']}}}`",
        )
        return
    call, expected = lower_call(op, release), theirs["parameters"]
    signature = f"{theirs['name']}::Call({', '.join(' '.join(parameter) for parameter in expected)})"
    for arg, ours, (type, _) in zip(op.args, call.parameters, expected, strict=False):
        if ours.type != type:
            yield arg.location, f"'{arg.name}' is a {ours.type}, but MindSpore's is a {type}: {signature}"
            return
    if len(op.args) != len(expected):
        at = op.args[len(expected)].location if len(op.args) > len(expected) else op.location
        yield (
            at,
            f"op '{op.name}' has {len(op.args)} arguments, but MindSpore's has {len(expected)}: {signature}",
        )
    elif call.return_type.replace(" ", "") != theirs["result"].replace(" ", ""):
        yield (
            op.outputs[0].location,
            f"op '{op.name}' returns {call.return_type}, but MindSpore's returns {theirs['result']}",
        )
