"""Input beyond a stated limit is refused by name, and input at the limit is not."""

import pytest

BODY = "  returns: {out: {dtype: tensor}}\n"


def with_arguments(count, name="f"):
    return f"{name}:\n{BODY}  args:\n" + "".join(f"    x{i}: {{dtype: int}}\n" for i in range(count))


def with_default(text):
    return f"f:\n{BODY}  args:\n    x:\n      dtype: any\n      default: {text}\n"


def laughs(first, step, levels):
    return f"a0: &a0 {first}\n" + "".join(f"a{i + 1}: &a{i + 1} {step(f'*a{i}')}\n" for i in range(levels))


EXPANSION = "aliases expand the file over the limit of 200,000 YAML nodes or 16 MiB"
OVER = {
    "size": ("#" * (4 << 20) + "\n", "the file is over the limit of 4 MiB"),
    "nodes": ("[" + "1," * 200_000 + "]", "the file is over the limit of 200,000 YAML nodes"),
    "repeated keys": ("a: 1\n" * 100_000, "the file is over the limit of 200,000 YAML nodes"),
    "flow nesting": ("[" * 1_000_000, "nesting is over the limit of 64 levels"),
    "block nesting": ("- " * 1_000_000, "nesting is over the limit of 64 levels"),
    "nesting by alias": (laughs("[]", lambda a: f"[{a}]", 70), "nesting is over the limit of 64 levels"),
    "aliased lists": (laughs("[x]", lambda a: f"[{', '.join([a] * 9)}]", 30), EXPANSION),
    "aliased merges": (laughs("{x: 1}", lambda a: f"{{<<: [{a}, {a}]}}", 25), EXPANSION),
    "aliased text": (laughs("x" * 100_000, lambda a: f"[{a}, {a}]", 10), EXPANSION),
    "name": (with_arguments(1, "f" * 129), "an op's name is over the limit of 128 characters"),
    "arguments": (with_arguments(257), "'args' is over the limit of 256 entries"),
    "default": (with_default("1" * 4097), "a default is over the limit of 4096 characters"),
    "nested default": (with_default("(" * 65 + "1" + ",)" * 65), "a default must be a Python literal"),
    "backtracking": (
        with_arguments(1) + "  args_signature:\n    dtype_group: " + "(x0)  " * 200 + "x\n",
        "'dtype_group' must be groups of arguments",
    ),
}
AT = {
    "size": with_arguments(1).ljust((4 << 20) - 1) + "\n",
    "nesting": with_default("[" * 60 + "]" * 60),
    "name": with_arguments(1, "f" * 128),
    "arguments": with_arguments(256),
    "default": with_default("1" * 4096),
}


@pytest.mark.parametrize("name", OVER)
def test_over_the_limit(opgen, tmp_path, name):
    text, message = OVER[name]
    (tmp_path / "f_op.yaml").write_text(text)
    result = opgen("check", tmp_path)
    assert result.status == 1
    assert f": error: {message}" in result.stderr
    assert len(result.stderr) < 1000


@pytest.mark.parametrize("name", AT)
def test_at_the_limit(opgen, tmp_path, name):
    (tmp_path / "f_op.yaml").write_text(AT[name])
    result = opgen("generate", f"--out={tmp_path}/out", tmp_path)
    assert (result.status, result.stderr) == (0, "")
