"""What the aclnn table and a kernel's header say that an op passes, and how a mistake in them is reported."""

import random
import re

import pytest

from harness.compiler import compiler, including

OP = """\
mix:
  args:
    a: {dtype: tensor}
    b: {dtype: tensor}
    times: {dtype: float}
    axis: {dtype: int, default: None}
  returns:
    y: {dtype: tensor}
  dispatch: {enable: True}
"""
TENSORS = "const aclTensor *a, const aclTensor *b"
LAST = "uint64_t *workspaceSize, aclOpExecutor **executor"


def declaring(parameters, before=""):
    declaration = f"aclnnStatus aclnnMixGetWorkspaceSize({parameters}, {LAST});"
    return f'#include "aclnn/acl_meta.h"\n{before}\n{declaration}\n'


@pytest.fixture
def run(opgen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ASCEND_HOME_PATH", raising=False)

    def run(*command, entry=None, header=None, op=OP):
        (tmp_path / "mix_op.yaml").write_text(op)
        (tmp_path / "aclnn_config.yaml").write_text(f"Mix: {entry or 'aclnnMix'}\n")
        (tmp_path / "mix.h").write_text(header or "")
        return opgen(*command, *(["--aclnn_headers=mix.h"] if header else []), "mix_op.yaml")

    return run


@pytest.fixture
def call(run):
    """The parameters that `explain` prints."""

    def explained(**files):
        result = run("explain", "mix", **files)
        assert result.status == 0, result.stderr
        listed = re.search(r"GetWorkspaceSize\((.*?),\s+uint64_t \*workspace_size", result.stdout, re.S)[1]
        return " ".join(listed.split())

    return explained


def test_the_usual_call(call):
    assert call() == "aclTensor *a, aclTensor *b, float times, int64_t axis, aclTensor *y"


def test_a_header_gives_the_types(call):
    header = declaring(f"{TENSORS}, double times, int axis, aclTensor *out")
    assert call(header=header) == "aclTensor *a, aclTensor *b, double times, int32_t axis, aclTensor *y"


@pytest.mark.parametrize(
    ("before", "spelling", "type"),
    [
        ("", "const std::int8_t", "int8_t"),
        ("", "unsigned long long /* int, ) */", "uint64_t"),
        ("", "[[maybe_unused]] size_t", "uint64_t"),
        ("typedef short axis_t;", "axis_t", "int16_t"),
        ("using Inner = uint8_t; using Outer = Inner;", "Outer", "uint8_t"),
        ("#define AXIS_TYPE long", "AXIS_TYPE", "int64_t"),
        ("typedef enum { kRows, kColumns } Axis;", "Axis", "int32_t"),
        ("enum class Axis : int8_t { kRows };", "Axis", "int8_t"),
        (f"// aclnnStatus aclnnMixGetWorkspaceSize(bool old, {LAST});", "int64_t", "int64_t"),
    ],
)
def test_spellings_of_a_type(call, before, spelling, type):
    for name in ("axis", ""):
        header = declaring(
            f"{TENSORS}, double times,\r\n  {spelling} {name}, struct aclTensor* const", before
        )
        assert f"times, {type} axis, aclTensor *y" in call(header=header)


def test_a_listed_call(call):
    entry = "aclnnMix(b, a, null, y, aclScalar(times), axis or -1, true, 'x, y', [1, 2], cube_math_type,)"
    assert call(entry=entry) == (
        "aclTensor *b, aclTensor *a, aclTensor *null, aclTensor *y, aclScalar *times, int64_t axis or -1, "
        "bool true, const char *'x, y', aclIntArray *[1, 2], int8_t cube_math_type"
    )


def test_a_pasted_entry_may_have_spaces_that_do_not_break(call):
    assert call(entry="aclnnMix(b,\N{NO-BREAK SPACE}y)") == "aclTensor *b, aclTensor *y"


def test_canns_own_headers_are_found(call, run, tmp_path, monkeypatch):
    header = tmp_path / "cann/include/aclnnop/level2/aclnn_mix.h"
    header.parent.mkdir(parents=True)
    header.write_bytes(b"// \xb5\n" + declaring(f"{TENSORS}, double, int64_t, aclTensor *").encode())
    monkeypatch.setenv("ASCEND_HOME_PATH", str(tmp_path / "cann"))
    assert "double times" in call()
    assert "float times" in call(header=declaring(f"{TENSORS}, float, int64_t, aclTensor *"))

    header.write_text(declaring(f"{TENSORS}, aclTensor *out"))
    result = run("generate", "--out=out", "--target=mindspore-2.10")
    assert (
        "mix_op.yaml:1:1: error: by CANN's own header, aclnnMix takes (a, b, out), but op 'mix'"
        in result.stderr
    )


@pytest.mark.parametrize(
    ("entry", "header", "message"),
    [
        (
            "aclnnMix(a, b, y, tims)",
            None,
            "1:24: error: op 'mix' has no argument or output 'tims'; did you mean 'times'?",
        ),
        (
            "aclnnMix(a, b,\n    y, times)",
            None,
            "2:8: error: aclnnMix may take 'times' in several ways; state its type",
        ),
        ('"aclnnMix(a, y, 0.5)"', None, "1:22: error: aclnnMix may take '0.5' in several ways"),
        ("aclnnMix(a, y, Rows(a))", None, "1:21: error: aclnnMix may take 'Rows(a)' in several ways"),
        (
            "aclnnMix(a, y, doubel(times))",
            None,
            "1:21: error: 'doubel' is no type that can stand here; did you mean 'double'?",
        ),
        ("aclnnMix(a b)", None, "1:17: error: expected ',' or ')', but found 'b'"),
        ("aclnnMix(a, y", None, "error: expected ',' or ')', but found nothing"),
        ("aclnnMix with stride", None, "1:20: error: expected 'strides', but found 'stride'"),
        (
            "aclnnMix(a, y, int64_t(times))",
            None,
            "op 'mix' cannot pass 'times', a float, as an int64_t to aclnnMix",
        ),
        ("aclnnMix(a, y, int8_t(128))", None, "1:28: error: 128 does not fit an int8_t"),
        ("aclnnMix(a, y, 010)", None, "expected a name or a constant, but found '010'"),
        ("aclnnMix(a or b, y)", None, "1:20: error: 'a' is never None, so it needs no `or`"),
        ("aclnnMix(a, y, axis or null)", None, "cannot pass 'null', a null, as an int64_t"),
        ("aclnnMix(a, y, int64_t(Rows(y)))", None, "a function of yours cannot take 'y'"),
        ("aclnnMix(a, b)", None, "aclnnMix must be passed an output of op 'mix'"),
        (
            None,
            f"{TENSORS}, aclTensor *out",
            "aclnnMix takes (a, b, out), but op 'mix' passes (a, b, times, axis, y); list",
        ),
        (
            None,
            "aclTensor *b, aclTensor *a, double times, int axis, aclTensor *y",
            "aclnnMix takes (b, a, times",
        ),
        (
            None,
            f"{TENSORS}, aclTensor *y, double, int",
            "op 'mix' cannot pass 'times', a float, as an aclTensor",
        ),
        (
            "aclnnMix(a, y, float(times))",
            "aclTensor *, aclTensor *, double",
            "declares a double here, not a float",
        ),
        ("aclnnMix(a, y)", "aclIntArray *, aclTensor *", "if that is meant, write `aclIntArray(a)`"),
        (
            None,
            "aclScalarList *all",
            "mix.h:3:37: error: aclnnMix takes 'aclScalarList *all', which no op can pass",
        ),
    ],
)
def test_mistakes_are_located(run, entry, header, message):
    result = run("check", entry=entry, header=header and declaring(header))
    assert (result.status, result.stderr.count("error:")) == (1, 1)
    assert message in result.stderr


def test_a_written_tensor_must_be_passed(run):
    result = run("check", entry="aclnnMix(b, y)", op=OP + "  args_signature: {rw_write: a}\n")
    assert "op 'mix' writes to 'a', so aclnnMix must be passed it" in result.stderr


def test_two_declarations_that_differ(run):
    header = declaring("aclTensor *, float") + declaring("aclTensor *, double")
    assert "aclnnMix is declared twice, differently" in run("check", header=header).stderr


def test_a_header_without_a_kernel(run):
    assert "mix.h:1:1: error: no header of `aclnn_headers` declares" in run("check", header="int f();").stderr


def test_any_entry_compiles_or_is_refused(run, tmp_path):
    chance, accepted = random.Random(1), []
    values = [
        "a",
        "b",
        "y",
        "times",
        "axis",
        "null",
        "3",
        "-2.5e3",
        "false",
        '"%s\\n*/"',
        "[]",
        "[1, 2.5]",
        "[true]",
    ]
    values += [
        "cube_math_type",
        "Made(a, times, axis)",
        "axis or 1",
        "axis or Other()",
        "axis or a",
        "(",
        "or",
    ]
    types = [
        "",
        "",
        "double",
        "uint8_t",
        "aclScalar",
        "aclFloatArray",
        "aclBoolArray",
        "aclDataType",
        "string",
    ]
    for number in range(150):
        item = chance.choice(values)
        entry = f"aclnnMix(y, {type}({item}))" if (type := chance.choice(types)) else f"aclnnMix(y, {item})"
        op = OP.replace("mix:", f"mix{number}:") + "  class: {name: Mix}\n"
        result = run("check", entry=entry, op=op)
        assert result.status == 0 or re.match(r"aclnn_config.yaml:1:\d+: error", result.stderr), result
        accepted += [entry] if result.status == 0 else []
    accepted = sorted(set(accepted))
    assert len(accepted) > 25
    ops = "".join(OP.replace("mix:", f"mix{number}:") for number in range(len(accepted)))
    entries = [
        f"Mix{number}: {re.sub('(Made|Other)', f'Made{number}', entry)}"
        for number, entry in enumerate(accepted)
    ]
    for flags, pattern in [
        (["--backends=ascend", "--hook_headers"], "**/ascend/**/mix*.cc"),
        (["--target=mindspore-2.10"], "src/*/op_def.cc"),
    ]:
        out = tmp_path / flags[0][2]
        result = run("generate", f"--out={out}", *flags, entry="aclnnMix\n" + "\n".join(entries), op=OP + ops)
        assert result.status == 0, result.stderr
        sources = including(out.glob(pattern))
        compiler(out, f"-I{out}/include", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", text=sources)
