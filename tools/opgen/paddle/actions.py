"""The actions of `paddle_cc_library`. See rules/private/paddle.bzl."""

from __future__ import annotations

import json

from absl import flags

from opgen.command import PRIVATE, Command, Run, define_template_flags
from opgen.paddle.emit import Emitter, define_include_flag
from opgen.paddle.library import load_library
from opgen.paddle.lowering import Method, lower, shard_methods


def _split(run: Run) -> None:
    methods, attributes = lower(
        load_library(run, run.paths, run.flags.compat, run.flags.nearby), run.diagnostics
    )
    slices = {
        run.flags.members: sorted(method.class_name for method in methods),
        run.flags.attributes: attributes,
        **dict(zip(run.flags.methods, shard_methods(methods, len(run.flags.methods)), strict=True)),
    }
    run.write({path: json.dumps(value, sort_keys=True) for path, value in slices.items()})


def _generate(run: Run) -> None:
    kind, slice_path, output = run.paths
    value, emitter = json.loads(run.sources.read_generated(slice_path)), Emitter(run)
    if kind == "methods":
        text = emitter.methods([Method(*row) for row in value], run.flags.include)
    else:
        text = emitter.members(value) if kind == "members" else emitter.attributes(value)
    run.write({output: text})


def _define_split_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_multi_string("compat", [], PRIVATE, values)
    flags.DEFINE_multi_string("nearby", [], PRIVATE, values)
    flags.DEFINE_multi_string("methods", [], PRIVATE, values)
    flags.DEFINE_string("members", None, PRIVATE, values)
    flags.DEFINE_string("attributes", None, PRIVATE, values)


SPLIT = Command(PRIVATE, "OP_FILE...", _split, (_define_split_flags,))
GENERATE = Command(PRIVATE, "KIND SLICE OUTPUT", _generate, (define_template_flags, define_include_flag))
