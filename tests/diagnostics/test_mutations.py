"""Seeded: any damage to a real file gives output or a located diagnostic, and never an exception."""

import random
import re

import pytest

from harness.paths import ROOT

PIECES = [
    *(
        b"",
        b" ",
        b"\t",
        b"\n",
        b"\r",
        b"\0",
        b"\xff",
        b"\xc2\xa0",
        b"\xc2\x85",
        b"\xe2\x80\xa8",
        b"\xef\xbb\xbf",
    ),
    *(bytes([byte]) for byte in b":-,[]{}()'\"#&*!|>%@`?\\"),
    *(b"&a ", b"*a", b"<<: ", b"---\n", b"!!binary ", b"%YAML 9.9\n", b'"\\ud800"', b"../", b"9" * 5000),
]
VALUES = [
    *(b"", b"~", b"None", b"True", b"[]", b"{}", b"[[a]]", b"{a: b}", b"''", b"(,)", b"()", b"1e999", b"1j"),
    *(b"tensor", b"int", b"any", b"TypeId", b"tuple[tensor]", b"list[str]", b"input", b"mstype.if", b"class"),
]
KEYS = [
    b"view",
    b"dispatch",
    b"args",
    b"returns",
    b"inplace",
    b"default",
    b"dtype",
    b"labels",
    b"CPU",
    b"name",
]


def mutate(rng, data):
    lines = data.split(b"\n")
    index = rng.randrange(len(lines))
    key, _, value = lines[index].partition(b":")
    at = rng.randrange(len(lines[index]) + 1)
    lines[index : index + 1] = rng.choice(
        [
            [],
            [lines[index], rng.choice(lines)],
            [lines[index][:at] + rng.choice(PIECES) + lines[index][at + rng.randrange(3) :]],
            [key + b": " + rng.choice(VALUES)],
            [key + b": " + rng.choice(VALUES)],
            [key[: len(key) - len(key.lstrip())] + rng.choice(KEYS) + b":" + value],
            [rng.choice([b"  " + lines[index], lines[index][2:]])],
        ]
    )
    return b"\n".join(lines) if rng.random() < 0.95 else data[: rng.randrange(len(data) + 1)]


def check_mutations(opgen, files, folder, count):
    rng = random.Random(count)
    statuses = set()
    for _ in range(count):
        original = rng.choice(files)
        data = original.read_bytes()
        for _ in range(rng.choice([1, 1, 2, 4])):
            data = mutate(rng, data)
        path = folder / original.name
        path.write_bytes(data)

        result = opgen("generate", f"--out={folder}/out", path)
        path.unlink()  # Or a table would count for the next file.

        (result.stdout + result.stderr).encode()
        if result.status:
            assert result.status == 1
            assert re.search(rf"(?m)^{re.escape(str(path))}:[1-9]\d*:[1-9]\d*: error: ", result.stderr), data
        else:
            assert " written, " in result.stdout
            for module in (folder / "out/mindspore/python").rglob("*.py"):
                compile(module.read_bytes(), module, "exec")
        statuses.add(result.status)
    assert statuses == {0, 1}


COUNTS = [200, pytest.param(3000, marks=pytest.mark.full)]


@pytest.mark.parametrize("count", COUNTS)
def test_mutations_of_the_catalog(opgen, parser, tmp_path, count):
    check_mutations(opgen, sorted((ROOT / "ops").rglob("*.yaml")), tmp_path, count)


@pytest.mark.parametrize("count", COUNTS)
def test_mutations_of_the_corpus(opgen, corpus, tmp_path, count):
    check_mutations(opgen, sorted(corpus.glob("mindspore-*/yaml/**/*.yaml")), tmp_path, count)
