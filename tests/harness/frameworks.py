"""What the tests of ExecuTorch, Paddle and fused kernels share."""

import codecs
import random
import re

from harness.bazel import consumer

_DIAGNOSTIC = re.compile(r"^\S+:\d+:\d+: (?:error|warning|note): .*", re.M)
_TOKEN = re.compile(r"\w+|\s+|.", re.S)
_NOISE = [
    *"()[]{},:*!?=\"'-#&|\\\n\t\0é",
    "",
    "->",
    "::",
    "null",
    "0",
    "-1",
    "class",
    "Tensor",
    "*/",
    "9" * 30,
]

# The ways in which editors save the same text.
ENCODINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.encode("utf-16"),
}


def diagnostics(result):
    """The first line of each diagnostic and note."""
    return _DIAGNOSTIC.findall(result.stderr)


def mutations(text, seed, count):
    """Copies of `text` with up to three tokens replaced by noise or by other tokens."""
    chance = random.Random(seed)
    original = _TOKEN.findall(text)
    for _ in range(count):
        tokens = original.copy()
        for _ in range(chance.randint(1, 3)):
            tokens[chance.randrange(len(tokens))] = chance.choice(chance.choice([_NOISE, original]))
        yield "".join(tokens)


def assert_output_or_diagnostic(results):
    statuses = set()
    for result in results:
        assert result.stdout if result.status == 0 else ": error: " in "".join(diagnostics(result)), result
        statuses.add(result.status)
    assert statuses == {0, 1}


def generated_files(folder):
    return {
        str(path.relative_to(folder)): path.read_text() for path in folder.rglob("[!.]*") if path.is_file()
    }


def shared_consumer(tmp_path_factory):
    """One module and output base for all three, so that each repository is fetched once."""
    base = tmp_path_factory.getbasetemp() / "frameworks"
    return consumer(base / "workspace", base / "output")
