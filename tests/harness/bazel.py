"""Drives real Bazel in scratch workspaces, and reads what it did from the execution log."""

import json
import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from harness.paths import ROOT

# `./test` gives all workspaces one disk cache. A test that counts misses names one of its own.
SHARED_CACHE = os.environ.get("OPGEN_TEST_CACHE", "")


class Action(NamedTuple):
    mnemonic: str
    target: str
    outputs: list[str]
    runner: str
    cache_hit: bool


class Workspace:
    """A Bazel workspace with an output base of its own. Use it in a `with`, which stops its server."""

    def __init__(self, root, output_base, version=None):
        self.root, self.output_base = Path(root), Path(output_base)
        self.environment = {**os.environ, **({"OPGEN_BAZEL_VERSION": version} if version else {})}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.run("shutdown", check=False)

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text, encoding="utf-8")

    def run(self, *arguments, check=True):
        command = [ROOT / "bazelw", f"--output_base={self.output_base}", "--max_idle_secs=600", *arguments]
        result = subprocess.run(
            command, cwd=self.root, env=self.environment, capture_output=True, text=True, errors="replace"
        )
        assert not check or result.returncode == 0, result.stderr[-8000:] + result.stdout[-4000:]
        return result

    def build(self, *arguments):
        """Builds, and gives the actions that ran or came from a disk or remote cache."""
        log = self.output_base.with_name(self.output_base.name + ".log.json")
        log.unlink(missing_ok=True)
        self.run("build", f"--execution_log_json_file={log}", *arguments)
        return list(_read_log(log.read_text(encoding="utf-8")))

    def misses(self, *arguments):
        """Builds, and gives the actions that really ran."""
        return [action for action in self.build(*arguments) if not action.cache_hit]

    def misses_after_clean(self, *arguments):
        """The actions that miss the cache named in `arguments`. A warm server would hide a bad cache key."""
        self.run("clean")
        return self.misses(*arguments)

    def outputs(self, actions):
        """The bytes of each file that `actions` wrote."""
        (execution_root,) = (self.output_base / "execroot").glob("*/bazel-out/..")
        return {path: (execution_root / path).read_bytes() for action in actions for path in action.outputs}


def having(mnemonic, actions):
    return [action for action in actions if action.mnemonic == mnemonic]


def offline_bazelrc(version=None):
    """The flags that let a module other than this checkout build without a registry."""
    flags = (ROOT / "third_party/offline/bazelrc").read_text().replace("%workspace%", str(ROOT))
    # The sandbox has a /tmp of its own, which would hide a checkout that lies there.
    flags += f"common --sandbox_add_mount_pair={ROOT}\n"
    major = (version or "7").partition(".")[0]
    return flags if major == "7" else f"{flags}common --config=bazel{major}\n"


def consumer(root, output_base, version=None, module=""):
    """A new module that depends on this checkout, with its offline stand-ins and flags."""
    workspace = Workspace(root, output_base, version)
    workspace.write(
        "MODULE.bazel",
        'bazel_dep(name = "rules_cc", version = "0.2.17")\nbazel_dep(name = "rules_opgen")\n'
        f'local_path_override(module_name = "rules_opgen", path = "{ROOT}")\n{module}',
    )
    workspace.write("WORKSPACE.bzlmod", "")  # Or Bazel 7 would download what its default WORKSPACE names.
    flags = f"--incompatible_strict_action_env --cxxopt=-std=c++17 --disk_cache={SHARED_CACHE}"
    workspace.write(".bazelrc", f"common {flags}\n{offline_bazelrc(version)}")
    return workspace


def _read_log(text):
    decoder, position = json.JSONDecoder(), 0
    while (position := text.find("{", position)) >= 0:
        entry, position = decoder.raw_decode(text, position)
        yield Action(
            entry["mnemonic"],
            entry.get("targetLabel", ""),
            entry.get("listedOutputs", []),
            entry.get("runner", ""),
            entry.get("cacheHit", False),
        )
