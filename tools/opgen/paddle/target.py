"""`--target=paddle`."""

from __future__ import annotations

from absl import flags

from opgen.command import Run
from opgen.paddle.emit import Emitter, define_include_flag
from opgen.paddle.library import COMPAT_NAMES, load_library
from opgen.paddle.lowering import Lowered, Method, lower, shard_methods
from opgen.targets import Target


def _lowered(run: Run) -> Lowered:
    files, nearby = (
        run.sources.find(run.paths, (".yaml", ".yml")),
        run.sources.nearby(run.paths, COMPAT_NAMES),
    )
    return lower(load_library(run, files, (), nearby), run.diagnostics)


def _dump(run: Run) -> object:
    methods, attributes = _lowered(run)
    return {"methods": [_method_json(method) for method in methods], "original_attributes": attributes}


def _method_json(method: Method) -> object:
    if not method.grad_op:
        return {"class": method.class_name, "unimplemented": True}
    return {
        "class": method.class_name,
        "grad_op": method.grad_op,
        "inputs": method.inputs,
        "outputs": method.outputs,
    }


def _generate(run: Run) -> dict[str, str]:
    methods, attributes = _lowered(run)
    run.diagnostics.stop_on_errors()
    emitter = Emitter(run)
    shards = shard_methods(methods, run.flags.shards)
    return {
        "members.h": emitter.members(method.class_name for method in methods),
        "attributes.cc": emitter.attributes(attributes),
        **{f"methods_{n}.cc": emitter.methods(shard, run.flags.include) for n, shard in enumerate(shards)},
    }


def _define_shards(values: flags.FlagValues) -> None:
    text = "The number of files to spread the methods over."
    flags.DEFINE_integer("shards", 4, text, lower_bound=1, upper_bound=1024, flag_values=values)


TARGET = Target(_lowered, _dump, _generate, (_define_shards, define_include_flag))
