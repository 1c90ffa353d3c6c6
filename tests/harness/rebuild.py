"""What an edit costs."""

from collections import Counter
from pathlib import PurePosixPath

from harness.bazel import having

_OP_HEADERS = "/kernel/common/pyboost/auto_generate/"


def rebuild(workspace, *arguments):
    """The actions that miss the cache, first on the warm server and then from a clean output base.

    The warm server skips a compile if no header that it read has changed. The cache key has every declared
    header, so only the second build shows a key that holds too much.
    """
    return Cost(workspace.misses(*arguments) + workspace.misses_after_clean(*arguments))


class Cost:
    def __init__(self, actions):
        self.actions = actions
        self.mnemonics = Counter(action.mnemonic for action in actions)
        print(self)  # For `pytest -rP`, and for failures.

    def __repr__(self):
        return f"{len(self.actions)} actions: {dict(self.mnemonics)}; compiled {self.compiled[:12]}"

    @property
    def generated(self):
        """The ops whose files were generated."""
        paths = (path for action in having("OpgenGenerate", self.actions) for path in action.outputs)
        return sorted(_stem(path) for path in paths if _OP_HEADERS in path and path.endswith(".h"))

    @property
    def compiled(self):
        """The stem of each compiled source: an op's name, a shard's or an aggregate's."""
        return sorted(_stem(action.outputs[0]) for action in having("CppCompile", self.actions))


def _stem(path):
    return PurePosixPath(path).name.partition(".")[0]
