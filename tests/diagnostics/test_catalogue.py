"""The catalogue of mistakes. In catalogue/*.txt each case is

    === what is wrong
    --- x_op.yaml           any number of files; <U+00A0> stands for a character that cannot be seen
    --- $ opgen check .     followed by all that the command prints

A case fails with status 1 if it prints an error, and then must write nothing.
"""

import re
from pathlib import Path

import pytest

CATALOGUE = sorted((Path(__file__).parent / "catalogue").glob("*.txt"))


def sections(mark, text):
    pieces = re.split(rf"(?m)^{mark} (.*)\n", text)
    return list(zip(pieces[1::2], pieces[2::2], strict=True))


CASES = [case for path in CATALOGUE for case in sections("===", path.read_text(encoding="utf-8"))]


@pytest.mark.parametrize("case", [text for _, text in CASES], ids=[name for name, _ in CASES])
def test_message(case, opgen, parser, tmp_path, monkeypatch):
    *files, (command, expected) = sections("---", case)
    monkeypatch.chdir(tmp_path)
    for name, text in files:
        Path(name).write_text(re.sub(r"<U\+(\w+)>", lambda code: chr(int(code[1], 16)), text), "utf-8")

    result = opgen(*command.removeprefix("$ opgen ").split())

    if parser == "python":  # It words its syntax errors differently, and may stop at another column.
        expected, printed = (
            re.sub(r"(?s):\d+: error: invalid YAML.*", "", t) for t in (expected, result.stderr)
        )
    else:
        printed = result.stderr
    assert printed.rstrip() == expected.rstrip()
    assert result.status == (1 if ": error: " in case else 0)
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(name for name, _ in files)
