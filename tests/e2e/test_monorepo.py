"""The rules behave as cc_library does in a strict build. Each compiler gets every setting at once."""

import json
import re
import subprocess
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from harness.bazel import consumer, having
from harness.paths import ROOT
from harness.scratch import copy_sources

pytestmark = pytest.mark.full

MODULE = """\
bazel_dep(name = "platforms", version = "0.0.10")
bazel_dep(name = "vendor_ops")
local_path_override(module_name = "vendor_ops", path = "vendor")
"""
STRICT = [
    "--repo_env=BAZEL_CXXOPTS=-std=c++20",
    "--copt=-fvisibility=hidden",
    "--copt=-Werror=invalid-pch",
    "--features=gcc_precompiled_headers",
    "--features=layering_check",
    "--features=parse_headers",
    "--process_headers_in_dependencies",
    "--experimental_sibling_repository_layout",
    "--experimental_cc_static_library",
]
RELEASED = "@rules_opgen//tests/released"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("monorepo")
    with consumer(folder / "root", folder / "output", module=MODULE) as workspace:
        copy_sources(workspace.root / "vendor", ROOT / "e2e/smoke/vendor")
        for path in Path(__file__).with_name("monorepo").iterdir():
            workspace.write(path.name.removesuffix(".txt"), path.read_text())
        workspace.write(".bazelignore", "vendor")
        workspace.write(".bazelrc", workspace.read(".bazelrc").replace(" --cxxopt=-std=c++17", ""))
        yield workspace


@pytest.fixture(scope="module", params=["gcc", "clang"])
def strict(request):
    return [*STRICT, f"--repo_env=CC={request.param}"]


def is_clang(flags):
    return "--repo_env=CC=clang" in flags


@pytest.mark.parametrize(
    "program",
    ["plain", "through_a_hidden_library", "only_beside_shards", "through_a_shared_library"],
)
def test_a_program_computes(workspace, strict, program):
    printed = workspace.run("run", *strict, f"//:{program}").stdout
    assert printed.splitlines()[-1] == "-3 6"  # Bazel prints a banner before a test's own output.


def test_a_static_library_has_no_symbol_twice(workspace, strict):
    workspace.run("build", *strict, "//:static")
    symbols = subprocess.check_output(
        ["nm", "--demangle", "--defined-only", "bazel-bin/libstatic.a"], cwd=workspace.root, text=True
    )
    for name in ("PyBoostOpExecute::GetInstance()", "ops::gTripleFuncImpl", "ops::TripleInferShape("):
        assert len(re.findall(rf" [VW] mindspore::\S*{re.escape(name)}(?!::)", symbols)) > 1


def test_layering_is_checked_for_generated_headers(workspace, strict):
    result = workspace.run("build", *strict, "//:skips_a_layer", check=False)
    assert ("does not depend on a module exporting" in result.stderr) == is_clang(strict)


def test_a_hook_reads_no_header_that_is_precompiled(workspace, strict):
    def headers_read(*flags):
        return workspace.run("build", *strict, "--per_file_copt=triple.cc@-H", *flags, "//:some").stderr

    precompiled = headers_read()
    assert "ops_func_impl/triple.h" in precompiled and "/ir/primitive.h" not in precompiled
    assert "/ir/primitive.h" in headers_read("--@rules_opgen//rules:precompiled_headers=false")


def test_the_other_frameworks(workspace, strict):
    # Paddle's headers are slow, and only clang has module maps.
    more = [f"{RELEASED}/paddle:user"] if is_clang(strict) else []
    workspace.run("test", *strict, f"{RELEASED}/executorch:test", f"{RELEASED}/fused_kernel:user", *more)


def test_coverage_reports_the_lines_of_a_hook(workspace):
    workspace.write("report.py", f"#!{sys.executable}\n{workspace.read('report.py')}")
    (workspace.root / "report.py").chmod(0o755)
    tools = ["--coverage_output_generator=//:report", "--coverage_report_generator=//:report"]
    workspace.run("coverage", *tools, "--cxxopt=-std=c++20", "--instrumentation_filter=^//", "//:plain")
    report = json.loads((workspace.root / "bazel-testlogs/plain/coverage.dat").read_text())
    lines = workspace.read("triple.cc").splitlines()
    counts = {lines[int(number) - 1].strip(): count for number, count in report["triple.cc"].items()}
    assert counts["output.Set(i, input[i] * 3);"] == 2
    assert counts["output.Set(i, 0);"] == 0


def test_the_default_python_runs_on_the_host_alone(workspace):
    flags = ["--platforms=//:board", "--extra_execution_platforms=//:board"]
    assert having("OpgenGenerate", workspace.misses_after_clean(*flags, "--disk_cache=", "//:sources"))
    platforms = re.findall(r"Execution platform: (\S+)", workspace.run("aquery", *flags, "//:sources").stdout)
    assert platforms and not any("board" in platform for platform in platforms)


def test_a_wheels_library_is_for_its_own_platform(workspace):
    for library in ("executorch//:libexecutorch", "paddle//:common"):
        result = workspace.run(
            "build", "--platforms=//:board", f"@@rules_opgen~~tools~opgen_{library}", check=False
        )
        assert "is incompatible" in result.stderr


def test_a_users_python_is_built_for_the_execution_platform_and_its_paths_are_mapped(workspace, tmp_path):
    workspace.write("python.sh", f'#!/bin/sh\nexec {sys.executable} "$@"\n')
    with zipfile.ZipFile(workspace.root / "packages.zip", "w") as packages:
        for name in ("absl", "jinja2", "markupsafe", "yaml"):
            folder = Path(find_spec(name).origin).parent
            for path in folder.rglob("*.py"):
                packages.write(path, path.relative_to(folder.parent))
    flags = [
        "--platforms=//:board",
        "--extra_toolchains=//:toolchain",
        "--experimental_output_paths=strip",
        "--spawn_strategy=sandboxed",
        f"--disk_cache={tmp_path}",
    ]
    assert having("OpgenGenerate", workspace.misses_after_clean(*flags, "//:sources"))
    hits = having(
        "OpgenGenerate", workspace.build(*flags, "--host_compilation_mode=dbg", "-c", "opt", "//:sources")
    )
    assert hits and all(action.cache_hit for action in hits)
