"""A catalogue of mistakes in Paddle's files: one small edit each, and all that is said about it."""

import pytest

from harness.frameworks import diagnostics

OP = """\
- op: mix
  args: (Tensor x, Tensor y, int axis = 0)
  output: Tensor(out)
  kernel: {func: mix}
  backward: mix_grad
"""
GRAD = """\
- backward_op: mix_grad
  forward: mix (Tensor x, Tensor y, int axis) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, int axis)
  output: Tensor(x_grad), Tensor(y_grad)
  kernel: {func: mix_grad}
"""
SOUND = OP + GRAD


def edit(old, new):
    return SOUND.replace(old, new, 1)


CATALOGUE = {
    "not a list": ("mix: 1", ["1:1: error: a Paddle op file must be a list, not a mapping"]),
    "no name": ("- args: ()", ["1:3: error: this entry has no 'op'"]),
    "bad name": (
        edit("op: mix", "op: ../mix"),
        ["1:7: error: an op's name must be an identifier, not '../mix'"],
    ),
    "no class name": (
        edit("op: mix", "op: _3d"),
        ["1:7: error: '_3d' would need the class '3dOp', which is no identifier"],
    ),
    "no output": (edit("  output: Tensor(out)\n", ""), ["1:7: error: op 'mix' has no 'output'"]),
    "no parentheses": (
        edit("(Tensor x, Tensor y, int axis = 0)", "Tensor x"),
        ["2:9: error: 'args' must be in parentheses"],
    ),
    "unclosed": (edit("= 0)", "= {0)"), ["2:43: error: this ')' closes nothing"]),
    "every bad argument": (
        edit("Tensor x, Tensor y", "Tensr x, Tensor"),
        [
            "2:10: error: unknown type 'Tensr'; did you mean 'Tensor'?",
            "2:19: error: expected an argument such as 'Tensor x' or 'int axis = 0', not 'Tensor'",
        ],
    ),
    "on a folded line": (
        edit("Tensor y, int", "Tensor y,\n    itn"),
        ["3:5: error: unknown type 'itn'; did you mean 'int'?"],
    ),
    "repeated argument": (
        edit("Tensor y", "Tensor x"),
        ["2:27: error: argument 'x' is repeated", "2:17: note: the first one is here"],
    ),
    "bad forward": (
        edit("-> Tensor(out)", ""),
        ["7:12: error: 'forward' must look like 'name (Tensor x) -> Tensor(out)'"],
    ),
    "unresolved input": (
        edit("Tensor out_grad", "Tensor out_gard"),
        [
            "8:27: error: 'out_gard' is no input, output or output's gradient in 'forward'; "
            "did you mean 'out_grad'?"
        ],
    ),
    "unresolved output": (
        edit("y_grad", "yy_grad"),
        ["9:34: error: 'yy_grad' is the gradient of no input in 'forward'; did you mean 'y_grad'?"],
    ),
    "missing grad op": (
        edit("backward: mix_grad", "backward: mix_gard"),
        [
            "5:13: error: grad op 'mix_gard' is not defined, so 'mix' gets no method; "
            "did you mean 'mix_grad'? [missing-grad-op]"
        ],
    ),
    "forward op as grad op": (
        edit("backward: mix_grad", "backward: mix"),
        ["5:13: error: 'mix' is no grad op: it has no 'forward'", "1:7: note: it is defined here"],
    ),
    "a grad op without forward, which nothing uses": (GRAD.replace("  forward:", "  #"), []),
    "keys of later releases": (
        edit(
            "{func: mix}",
            "{func: mix, use_gpudnn: true}\n  support_tensor: [axis]\n  python_api: {name: [a]}",
        ),
        [],
    ),
    "forward has an output that the op lacks": (
        edit("-> Tensor(out)", "-> Tensor(mask), Tensor(out)"),
        ["7:71: error: 'out' is output 2 here, but 'mix' has only 1", "1:7: note: the op is here"],
    ),
    "forward has an input that the op lacks": (
        edit("Tensor y, ", ""),
        ["7:34: error: 'y' is input 2 here, but 'mix' has only 1", "1:7: note: the op is here"],
    ),
    **{
        f"forward {difference}": (
            edit(old, new),
            [f"7:12: error: 'forward' {difference} [forward-mismatch]", "1:7: note: the op is here"],
        )
        for old, new, difference in [
            ("mix (", "max (", "restates 'max', but this is the grad op of 'mix'"),
            ("Tensor(out)", "Tensor(out), Tensor(b)", "and 'mix' have different numbers of outputs: 1 and 2"),
            (
                "Tensor x, Tensor y",
                "Tensor y, Tensor x",
                "has the inputs of 'mix' in another order; shapes are found by position",
            ),
        ]
    },
    "can only throw": (
        edit("Tensor(y_grad)", "Tensor(extra)"),
        [
            "1:7: warning: the method of MixOp can only throw: "
            "the outputs of 'mix_grad' are not the gradients of its forward inputs [unimplemented-method]"
        ],
    ),
    "further kernel": (
        edit("{func: mix}", "{func: mix mix_sr}"),
        [
            "4:22: warning: the method of MixSrOp can only throw: "
            "'mix_sr' is a further kernel of 'mix' [unimplemented-method]"
        ],
    ),
    "unknown key": (
        edit("backward:", "backwrad:"),
        ["5:3: error: unknown key 'backwrad'; did you mean 'backward'? [unknown-key]"],
    ),
    "identical duplicate": (
        SOUND + OP,
        [
            "11:7: warning: op 'mix' is defined twice [duplicate-op]",
            "1:7: note: the first definition is here",
        ],
    ),
    "different duplicate": (
        SOUND + OP.replace("Tensor y, ", ""),
        ["11:7: error: op 'mix' is defined twice, differently", "1:7: note: the first definition is here"],
    ),
    "shared class": (
        SOUND + OP.replace("mix\n", "MIX\n"),
        ["11:7: error: 'MIX' needs the class 'MixOp'", "1:7: note: 'mix' has it already"],
    ),
    "empty": ("", ["1:1: error: the file is empty [empty-file]"]),
    "tab": (edit("  args", "\targs"), ["2:1: error: a tab indents this line; YAML needs spaces"]),
    "too deep": ("[" * 100, ["1:65: error: nesting is over the limit of 64 levels"]),
}


@pytest.fixture
def check(opgen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *more):
        (tmp_path / "ops.yaml").write_text(text)
        return opgen("check", "--target=paddle", "ops.yaml", *more)

    return run


@pytest.mark.parametrize(("text", "expected"), CATALOGUE.values(), ids=CATALOGUE)
def test_catalogue(check, text, expected):
    result = check(text)
    assert diagnostics(result) == [f"ops.yaml:{line}" for line in expected]
    assert result.status == ("error:" in "".join(expected))


def test_an_attribute_that_is_mutable_only_in_the_grad_op(check, tmp_path):
    (tmp_path / "op_compat.yaml").write_text("- {op: mix_grad, scalar: {axis: {support_tensor: true}}}")
    assert diagnostics(check(SOUND, "op_compat.yaml")) == [
        "ops.yaml:8:41: error: attribute 'axis' may be a tensor in 'mix_grad', but not in 'mix'",
        "ops.yaml:1:7: note: the forward op is here",
    ]


AXIS = "scalar: {axis: {support_tensor: true}}"
UNUSED = {
    f"- {{op: mxi, {AXIS}}}": "1:8: error: there is no op 'mxi' for this entry; did you mean 'mix'?",
    f"- {{op: a, {AXIS}}}\n- {{op: b, {AXIS}}}": (
        "1:8: warning: there is no op 'a' for this entry, nor for 1 more"
    ),
    f"- {{op: mix, backward: mix_gard, {AXIS}}}": (
        "1:23: error: there is no op 'mix_gard' for this entry; did you mean 'mix_grad'?"
    ),
    f"- {{op: mix}}\n- {{op: mix, {AXIS}}}": (
        "2:8: error: only the first entry for 'mix' counts, so 'axis' is no operand"
    ),
    "- {op: mix, int_array: {axes: {tensor_name: A}}}": (
        "1:25: error: op 'mix' has no attribute 'axes'; did you mean 'axis'?"
    ),
}


@pytest.mark.parametrize(("compat", "expected"), UNUSED.items())
def test_a_compat_entry_that_gives_no_operand_is_named(check, tmp_path, compat, expected):
    (tmp_path / "op_compat.yaml").write_text(compat)
    result = check(SOUND, "op_compat.yaml")
    assert diagnostics(result)[0] == f"op_compat.yaml:{expected} [unused-entry]"
    assert result.status == ("error:" in expected)


def test_the_compat_file_beside_a_named_file_is_read(check, tmp_path):
    (tmp_path / "op_compat.yaml").write_text(f"- {{op: other, {AXIS}}}\n- {{op: mix_grad, {AXIS}}}")
    error, _ = diagnostics(check(SOUND))
    assert "error: attribute 'axis' may be a tensor in 'mix_grad'" in error
