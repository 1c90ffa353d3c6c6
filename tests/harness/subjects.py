"""The op trees whose rebuilds are counted: the catalog, and MindSpore's 524 real files."""

import re
import shutil
from pathlib import Path
from typing import NamedTuple

_CORPUS_BUILD = """\
load("@rules_opgen//rules:defs.bzl", "op_library", "pyboost_cc_library", "pyboost_hook", "pyboost_sources")

package(default_visibility = ["//visibility:public"])

HOOKED = [path[len("kernels/"):-len(".cc")] for path in glob(["kernels/*.cc"], allow_empty = True)]

op_library(
    name = "ops",
    srcs = glob(["*_op.yaml", "infer/*_op.yaml"]),
    docs = glob(["doc/*_doc.yaml"]),
    hooks = [":%s_kernel" % op for op in HOOKED],
    # advice
)

[pyboost_hook(name = op + "_kernel", op = op, srcs = ["kernels/%s.cc" % op]) for op in HOOKED]

pyboost_sources(name = "sources", ops = [":ops"])

# A few ops, each compiled on its own.
pyboost_cc_library(
    name = "pyboost_ascend",
    ops = [":ops"],
    backend = "ascend",
    only = [path.removesuffix("_op.yaml") for path in glob(["erf*_op.yaml"])],
)

pyboost_cc_library(name = "whole", ops = [":ops"], backend = "ascend", shards = 16)
"""

_CONSUMER_BUILD = """\
load("@rules_cc//cc:cc_library.bzl", "cc_library")
load("@rules_opgen//rules:defs.bzl", "pyboost_cc_library")

pyboost_cc_library(name = "gpu", ops = ["//{package}:ops"], backend = "gpu", only = ["{bystander}"])

cc_library(name = "of_one", srcs = ["of_one.cc"], deps = [":gpu"])

cc_library(name = "of_all", srcs = ["of_all.cc"], deps = ["//{package}:pyboost_ascend"])
"""


class Subject(NamedTuple):
    """A package with `:ops` and `:pyboost_ascend`. Tests edit `op`, and never `bystander`."""

    package: str
    op: str
    bystander: str
    more_targets: tuple[str, ...] = ()

    @property
    def targets(self):
        return (f"//{self.package}:pyboost_ascend", *self.more_targets)

    @property
    def consumers(self):
        """The package with `:of_one`, which uses just the bystander, and `:of_all`, which includes `op`."""
        return f"{self.package}_consumers"

    def op_file(self, suffix=""):
        return f"{self.package}/{self.op}{suffix}_op.yaml"

    @property
    def doc_file(self):
        return f"{self.package}/doc/{self.op}_doc.yaml"

    @property
    def hook_file(self):
        return f"{self.package}/kernels/{self.op}.cc"


CATALOG = Subject("ops", "relu", "mul")
REAL_OPS = Subject("real_ops", "erfc", "erfinv", ("//real_ops:sources",))


def add_consumers(workspace, subject):
    include = '#include "kernel/common/pyboost/auto_generate/{}.h"\n'
    workspace.write(f"{subject.consumers}/BUILD.bazel", _CONSUMER_BUILD.format(**subject._asdict()))
    workspace.write(f"{subject.consumers}/of_one.cc", include.format(subject.bystander))
    workspace.write(f"{subject.consumers}/of_all.cc", include.format(subject.op))


def add_real_ops(workspace, corpus):
    """Copies the files unedited, and pastes the attributes that the first build's error prints."""
    source, package = Path(corpus, "mindspore-2.4"), REAL_OPS.package
    for path in [source / "aclnn_config.yaml", *source.glob("yaml/**/*.yaml")]:
        # Not copytree, which would keep a read-only corpus read-only.
        copy = workspace.root / package / str(path.relative_to(source)).removeprefix("yaml/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    workspace.write(REAL_OPS.hook_file, f'#include "infer/ops_func_impl/{REAL_OPS.op}.h"\n')
    workspace.write(f"{package}/BUILD.bazel", _CORPUS_BUILD)

    error = workspace.run("build", f"//{package}:ops", check=False).stderr
    advice = re.search(r"^    allow = \[\n.*?^    \},\n", error, re.DOTALL | re.MULTILINE)
    assert advice, error[-4000:]
    workspace.write(f"{package}/BUILD.bazel", _CORPUS_BUILD.replace("    # advice\n", advice[0]))
