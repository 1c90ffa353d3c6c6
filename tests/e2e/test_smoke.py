"""Each way of taking the rules, and of giving them a Python, on the default Bazel."""

import base64
import json
import re
import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from harness.bazel import Workspace, having
from harness.manual import commands_in, files_in
from harness.paths import ROOT
from harness.rebuild import Cost
from harness.scratch import copy_sources
from opgen import __version__

PAGE = "docs/pyboost/getting-started.md"
REAL_FILES = "docs/pyboost/mindspore-op-files.md"
SETUP = "docs/set-up/bazel.md"
OPS = ["negate", "triple", "twice"]
INTERPRETER = Path(sys.executable).resolve()


def assert_computes(stranger, *flags):
    assert "\n-6 12\n" in stranger.run("test", "//:smoke_test", "--test_output=all", *flags).stdout


def follow(stranger, commands):
    assert commands
    for command, expected in commands:
        program, *arguments = shlex.split(command)
        if program == "bazel":
            assert stranger.run(*arguments).stdout == expected
        else:
            assert subprocess.check_output([program, *arguments], cwd=stranger.root, text=True) == expected


def generated_afresh(stranger, *flags):
    """The generated files, and the command line of one action that generates."""
    actions = stranger.misses_after_clean("//:sources", "--disk_cache=", *flags)
    assert Cost(actions).generated == OPS
    command = stranger.run("aquery", 'mnemonic("OpgenSplit", //:ops)', *flags).stdout
    return stranger.outputs(having("OpgenGenerate", actions)), command.partition("Command Line:")[2]


def test_local_override(stranger):
    stranger.hold(stranger.smoke)
    assert_computes(stranger)


def test_a_users_own_python_needs_nothing_fetched(stranger):
    stranger.hold(stranger.smoke)
    expected, _ = generated_afresh(stranger)

    # The default toolchain cannot be fetched without a Python to run pip.
    no_pip = f"--repo_env=OPGEN_PYTHON={stranger.root / 'absent'}"
    assert "opgen_python" in stranger.run("build", "//:sources", no_pip, check=False).stderr

    stranger.write("python/BUILD.bazel", files_in(SETUP, interpreter=INTERPRETER)["python/BUILD.bazel"])
    stranger.write(
        "MODULE.bazel", stranger.read("MODULE.bazel") + 'register_toolchains("//python:toolchain")\n'
    )
    for package in ["absl", "jinja2", "markupsafe", "yaml"]:
        copy_sources(stranger.root / "python/site" / package, Path(find_spec(package).origin).parent)
    outputs, command = generated_afresh(stranger, no_pip)
    assert outputs == expected
    assert f"exec {INTERPRETER} " in command


@pytest.mark.full
def test_the_hosts_python_gives_the_same_bytes(stranger):
    stranger.hold(stranger.smoke)
    expected, _ = generated_afresh(stranger)
    outputs, command = generated_afresh(stranger, f"--repo_env=OPGEN_PYTHON={sys.executable}")
    assert outputs == expected
    assert f"exec {INTERPRETER} " in command
    (fingerprint,) = stranger.output_base.glob("external/*opgen_python/python/FINGERPRINT")
    assert sys.version in fingerprint.read_text()


@pytest.mark.full
def test_git_override(stranger, release):
    module = files_in(PAGE, **release._asdict())["MODULE.bazel"]
    vendor = "".join(stranger.smoke["MODULE.bazel"].partition('bazel_dep(name = "vendor_ops")')[1:])
    stranger.hold(stranger.smoke | {"MODULE.bazel": module + vendor})
    assert_computes(stranger)


@pytest.mark.full
def test_getting_started_does_what_it_says(stranger, release):
    files = files_in(PAGE, **release._asdict())
    # An empty WORKSPACE.bzlmod stops Bazel 7 from downloading what its default WORKSPACE names.
    stranger.hold(files | {"WORKSPACE.bzlmod": ""})
    commands = commands_in(PAGE)
    assert len(commands) == 3
    follow(stranger, commands)


@pytest.mark.full
def test_the_page_on_mindspores_op_files_does_what_it_says(stranger, corpus, tmp_path):
    source = corpus / "mindspore-2.4"
    files = {path: stranger.smoke[path] for path in (".bazelrc", "WORKSPACE.bzlmod")} | files_in(REAL_FILES)
    files["MODULE.bazel"] = (
        'bazel_dep(name = "rules_cc", version = "0.2.17")\nbazel_dep(name = "rules_opgen")\n'
        f'local_path_override(module_name = "rules_opgen", path = "{ROOT}")\n'
    )
    files |= {f"ops/{path.relative_to(source)}": path.read_text("utf-8") for path in source.rglob("*.yaml")}
    stranger.hold(files)

    refusal = stranger.run("build", "//ops:sources", check=False).stderr
    (pasted,) = re.findall(r"give the target:\n\n(.*?\n)\n", refusal, re.DOTALL)
    files["ops/BUILD.bazel"] = files["ops/BUILD.bazel"].replace("    # Paste here.\n", pasted)
    stranger.write("ops/BUILD.bazel", files["ops/BUILD.bazel"])
    follow(stranger, commands_in(REAL_FILES))
    assert "//ops:test" in stranger.run("test", "//ops:test").stdout

    with Workspace(tmp_path / "second", tmp_path / "output") as second:
        for path, text in (files | {".bazelrc": stranger.read(".bazelrc")}).items():
            second.write(path, text)
        actions = second.build("//ops:sources", "//ops:test")
        assert len(having("OpgenGenerate", actions)) > 500
        assert [action for action in actions if not action.cache_hit] == []
        assert "(cached) PASSED" in second.run("test", "//ops:test").stdout


@pytest.mark.full
def test_workspace_archive(stranger, release):
    workspace = files_in(SETUP, **release._asdict())["WORKSPACE"]
    vendor = re.search(r'local_repository\(\s*name = "vendor_ops".*', stranger.smoke["WORKSPACE"], re.DOTALL)[
        0
    ]
    files = stranger.smoke | {"WORKSPACE": workspace + vendor}
    stranger.hold({path: files[path] for path in files if path not in ("MODULE.bazel", "WORKSPACE.bzlmod")})
    assert_computes(stranger, "--config=workspace")


@pytest.mark.full
def test_a_registry_entry_made_from_the_templates(stranger, release, tmp_path):
    source = json.loads((ROOT / ".bcr/source.template.json").read_text().replace("{VERSION}", __version__))
    assert source["url"].rpartition("/")[2] == release.archive.rpartition("/")[2]
    integrity = "sha256-" + base64.b64encode(bytes.fromhex(release.sha256)).decode()
    entry = tmp_path / "modules/rules_opgen" / __version__
    entry.mkdir(parents=True)
    (entry / "source.json").write_text(json.dumps(source | {"url": release.archive, "integrity": integrity}))
    (entry / "MODULE.bazel").write_text((ROOT / "MODULE.bazel").read_text())

    dependency = f'bazel_dep(name = "rules_opgen", version = "{__version__}")'
    files = {
        path: text.replace('bazel_dep(name = "rules_opgen")', dependency)
        for path, text in stranger.smoke.items()
    }
    override = r'local_path_override\(\s*module_name = "rules_opgen".*?\)'
    stranger.hold(files | {"MODULE.bazel": re.sub(override, "", files["MODULE.bazel"], flags=re.DOTALL)})
    assert_computes(stranger, f"--registry={tmp_path.as_uri()}")
