"""A precompiled header does not outlive the system headers that it holds."""

import re
import shutil

import pytest

from harness.bazel import having
from harness.scratch import unary_op

BUILD = """\
load("@rules_opgen//rules:defs.bzl", "op_library", "pyboost_cc_library", "pyboost_hook")
op_library(name = "ops", srcs = ["scale_op.yaml"], hooks = [":hook"])
pyboost_hook(name = "hook", op = "scale", srcs = ["hook.cc"])
pyboost_cc_library(name = "library", ops = [":ops"])
"""
HEADER = '#include_next <optional>\n#define VERSION "version-of-{}"\n'
HOOK = "#include <optional>\nconst char *{}() {{ return VERSION; }}\n"


@pytest.mark.full
@pytest.mark.parametrize("name", ["gcc", "clang"])
def test_a_hook_that_is_compiled_after_an_update_sees_it(checkout, tmp_path, name):
    compiler, header = tmp_path / name, tmp_path / "include/optional"
    compiler.write_text(f'#!/bin/sh\nexec {shutil.which(name)} -isystem {header.parent} "$@"\n')
    compiler.chmod(0o755)
    header.parent.mkdir()
    checkout.write("updated/BUILD.bazel", BUILD)
    checkout.write("updated/scale_op.yaml", unary_op("scale"))
    flags = (
        f"--repo_env=CC={compiler}",
        f"--sandbox_add_mount_pair={tmp_path}",
        f"--disk_cache={tmp_path / 'cache'}",
        "--features=gcc_precompiled_headers",
    )

    checkout.run("clean")
    for version in ("old", "new"):  # Of one length, as clang would notice another size.
        header.write_text(HEADER.format(version))
        checkout.write("updated/hook.cc", HOOK.format(f"version_{version}"))
        assert having("OpgenPrecompile", checkout.misses("//updated:library", *flags))
        archive = (checkout.root / "bazel-bin/updated/liblibrary.a").read_bytes()
        assert re.findall(rb"version-of-(\w+)", archive) == [version.encode()]
