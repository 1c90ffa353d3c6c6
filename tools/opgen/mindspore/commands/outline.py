"""An op as its author sees it: what each backend does, and what is left to write by hand.

`opgen new`, `explain` and `docs` all start from this. It comes from the lowering, so it cannot differ from
what is generated.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from absl import flags

from opgen import targets
from opgen.command import Run
from opgen.diagnostics import UsageError
from opgen.mindspore import releases
from opgen.mindspore.aclnn_calls import Entry
from opgen.mindspore.model import BACKENDS, Op
from opgen.mindspore.pyboost.bodies import Body, Kind
from opgen.mindspore.pyboost.calls import Call
from opgen.mindspore.pyboost.launches import aclnn_kernel
from opgen.mindspore.pyboost.layout import HOOKS, LAYOUTS
from opgen.mindspore.pyboost.lowering import Lowered, lower
from opgen.mindspore.pyboost.op_tables import Functions
from opgen.mindspore.pyboost.options import (
    define_built_in_flags,
    define_module_flag,
    define_prefix_flag,
    options_of,
)
from opgen.mindspore.pyboost.release import Options, Release

TEMPLATES = "mindspore/commands"

_DEFAULT_MODULE = "custom_ops"
_LAUNCHES = {Kind.ACLNN, Kind.KERNEL, Kind.KERNEL_FUNCTION}


class Outline(NamedTuple):
    op: Op
    lowered: Lowered
    class_name: str  # As the framework knows it.
    call: Call | None  # None without `dispatch`.
    bodies: dict[str, Body | None]  # By device. None where it has no class.
    customized: list[Body]  # One for each customize function, which backends may share.
    view: Body | None
    functions: Functions | None  # None unless the op is written against opgen/kernel.h.
    kernel: str | None  # The aclnn name to register a host kernel under, if some backend launches one.
    headers: dict[str, str]  # What to include for `infer`, `kernel`, `view`, and each backend.

    @property
    def has_infer_header(self) -> bool:
        """Whether the release declares InferShape and InferType for an op without `functions`."""
        return "infer" in self.lowered.release.layout.op_files

    @property
    def context(self) -> dict[str, object]:
        return self._asdict() | {
            "customize_headers": list(dict.fromkeys(self.headers[body.backend] for body in self.customized)),
            "has_infer_header": self.has_infer_header,
            "has_view": self.view is not None,
            "Kind": Kind,
        }


def define_release_flags(values: flags.FlagValues) -> None:
    with_classes = [name for name, layout in LAYOUTS.items() if "header" in layout.op_files]
    flags.DEFINE_string("target", targets.DEFAULT, f"One of {', '.join(with_classes)}.", values)
    define_module_flag(values)
    define_prefix_flag(values)


def define_author_flags(values: flags.FlagValues) -> None:
    """For the commands that show what to write by hand."""
    define_release_flags(values)
    text = (
        "For an op_library without a `module`: uses opgen/host_kernel.h, whose kernels MindSpore never runs."
    )
    flags.DEFINE_bool("host_kernel", False, text, values)


def _options(run: Run, release: Release, aclnn: Mapping[str, Entry]) -> Options:
    options = options_of(run, aclnn)
    if "host_kernel" not in run.flags:
        return options
    if not run.flags.host_kernel:
        return options._replace(module=options.module or release.default_module or _DEFAULT_MODULE)
    if options.module or release.default_module:
        raise UsageError(f"--host_kernel is for ops of {targets.DEFAULT} that have no module")
    return options


def _chosen_release(run: Run) -> Release:
    release = releases.load(run.flags.target)
    if "header" not in release.layout.op_files:
        raise UsageError(f"use --target=mindspore-2.10, whose op files and kernels {release.name} takes too")
    if run.flags.prefix and define_built_in_flags not in targets.load(release.name).define_flags:
        raise UsageError(f"--prefix does not apply to {release.name}")
    return release


def outline(run: Run, op: Op, aclnn: Mapping[str, Entry]) -> Outline:
    release = _chosen_release(run)
    options = _options(run, release, aclnn)
    lowered = lower(op, release, options)
    present = lowered.bodies.values()
    customized = {(body.function, body.takes_op): body for body in present if body.kind is Kind.CUSTOMIZE}
    launches = any(body.kind in _LAUNCHES for body in present)
    return Outline(
        op=op,
        lowered=lowered,
        class_name=lowered.release.as_registered(options.prefixed(op)).class_name,
        call=lowered.call,
        bodies={device: lowered.bodies.get(backend) for backend, device in BACKENDS.items()},
        customized=list(customized.values()),
        view=next((body for body in present if body.kind is Kind.VIEW), None),
        functions=lowered.table.functions if lowered.table else None,
        kernel=aclnn_kernel(op, options) if launches else None,
        headers=_headers(lowered),
    )


def _headers(lowered: Lowered) -> dict[str, str]:
    """A release without a header of its own for a hook declares it beside the op's class."""
    layout = lowered.release.layout

    def include(role: str, backend: str = "") -> str:
        path = layout.op_files.get(role, layout.op_files["header"]).path
        for folder in (HOOKS, *layout.op_includes):
            path = path.removeprefix(f"{folder}/")
        return path.format(op=lowered.op.name, module=lowered.module, backend=backend)

    headers = {"infer": include("infer"), "kernel": include("kernel_header"), "view": include("view")}
    return headers | {backend: include("customize", backend) for backend in lowered.bodies}
