"""One rule for every kind: a slip fails, a remark warns, `strict` fails both and `allow` waives both."""

import json
import shlex
from pathlib import Path

import pytest

from opgen.diagnostics import REMARKS, SLIPS, WARNING_KINDS, is_misspelling

OP = """\
scale:
  args: {x: {dtype: tensor}, k: {dtype: int}}
  returns: {y: {dtype: tensor}}
  dispatch: {enable: True}
"""
PADDLE = """\
- op: mix
  args: (Tensor x, Tensor y, int axis)
  output: Tensor(out)
  kernel: {func: mix}
  backward: mix_grad
- backward_op: mix_grad
  forward: mix (Tensor x, Tensor y, int axis) -> Tensor(out)
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  kernel: {func: mix_grad}
"""
KERNELS = """\
- func: demo::f.out(Tensor x, *, Tensor(a!) out) -> Tensor(a!)
  type_alias: {T: [Float]}
  dim_order_alias: {D: [0]}
  kernels: [{kernel_name: f, arg_meta: {x: [T, D], out: [T, D]}}]
"""


def ops(old="", new="", *flags, **files):
    return {"scale_op": OP.replace(old, new), **files}, flags


def paddle(old="", new="", **files):
    return {"ops": PADDLE.replace(old, new, 1), **files}, ("--target=paddle",)


def kernels(old="", new="", *flags, **files):
    return {"functions": KERNELS.replace(old, new), **files}, ("--target=executorch", *flags)


FROM = "--only_from=selected.yaml"
AXIS = "support_tensor: true"
SLIP_CASES = [
    ("unknown-key", ops("dispatch", "dispach")),
    ("unknown-key", ops("enable: True", "enable: True, Acsend: Mine")),
    ("unknown-key", paddle("backward:", "backwrad:")),
    ("unknown-key", kernels("arg_meta", "arg_mata")),
    ("repeated-key", ops("scale:", "scale: {args: {}, returns: {y: {dtype: tensor}}}\nscale:")),
    ("repeated-key", ops(aclnn_config="Scale: aclnnMuls\nScale: aclnnDivs")),
    ("repeated-key", paddle("  kernel:", "  kernel: {func: other}\n  kernel:")),
    ("empty-file", ops(shift_op="")),
    ("empty-file", ops(aclnn_config="")),
    ("empty-file", paddle(op_compat="")),
    ("skipped-file", ops(shift=OP.replace("scale", "shift"))),
    ("unused-entry", ops(aclnn_config="Scael: aclnnMuls")),
    ("unused-entry", ops("  dispatch", "  class: {name: Muls}\n  dispatch", aclnn_config="Scale: aclnnA")),
    ("unused-entry", ops(aclnn_config="Scale: aclnnA", **{"more/aclnn_config": "Scale: aclnnB"})),
    ("unused-entry", paddle(op_compat=f"- {{op: mix, scalar: {{axes: {{{AXIS}}}}}}}")),
    ("doubtful-value", ops("enable: True", "enable: True, Ascend: ")),
    ("doubtful-value", ops("enable: True", "enable: ")),
    ("doubtful-value", paddle(op_compat="- {op: mix, scalar: {axis: {support_tensor: }}}")),
    ("ignored-flag", ops("", "", "--aclnn_config=")),
    ("unusable-op", ops("enable: True", "is_comm_op: True", "--target=mindspore-2.10")),
    ("missing-grad-op", paddle("mix_grad", "mix_gard")),
    ("forward-mismatch", paddle("Tensor x, Tensor y", "Tensor y, Tensor x")),
    ("unimplemented-method", paddle("(x_grad)", "(x_gard)")),
    ("no-kernels", kernels("  kernels", "  # kernels")),
    ("missing-kernel", kernels("", "", "--only=demo::f.out", "--dtypes=Int")),
    ("foreign-op", kernels("", "", FROM, selected="operators: {demo::g.out: {}}")),
]
REMARK_CASES = [
    ("duplicate-op", ops(again_op=OP)),
    ("orphan-doc", ops(scale_doc="scael: {description: Scales.}")),
    ("malformed-doc", ops(scale_doc="scale: Scales.")),
    ("unknown-key", ops(scale_doc="scale: {description: Scales., example: x}")),
    ("empty-file", ops(scale_doc="")),
    ("repeated-key", ops("enable: True", "enable: True, enable: True")),
    ("repeated-key", paddle("  kernel:", "  traits: A\n  traits: B\n  kernel:")),
    ("skipped-file", ops("", "", "--ops=scale", shift=OP.replace("scale", "shift"))),
    ("unused-entry", ops(aclnn_config="Other: aclnnOther")),
    ("unused-entry", ops("enable: True", "Ascend: Mine", aclnn_config="Scael: aclnnMuls")),
    ("doubtful-value", ops("dtype: int", "dtype: bool, default: 0")),
    ("unimplemented-method", paddle("func: mix}", "func: 'mix, mix_sr'}")),
    ("dropped-op", kernels("", "", "--dtypes=Int")),
]


@pytest.fixture
def run(opgen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(case, *arguments):
        files, flags = case
        for stem, text in files.items():
            Path(stem).parent.mkdir(exist_ok=True)
            Path(f"{stem}.yaml").write_text(text)
        return opgen(*arguments, *flags, ".")

    return run


def kinds_in(result):
    return [(found["severity"], found["kind"]) for found in json.loads(result.stderr)]


def offered(result):
    return shlex.split(result.stderr.splitlines()[-1].partition(" add ")[2])


@pytest.mark.parametrize(("kind", "case"), SLIP_CASES, ids=[kind for kind, _ in SLIP_CASES])
def test_a_slip_is_an_error_until_the_offered_flag_waives_it(run, kind, case):
    assert kinds_in(run(case, "check", "--format=json")) == [("error", kind)]
    refusal = run(case, "generate", "--out=out")
    assert (refusal.status, Path("out").exists()) == (1, False)
    for flags in (offered(refusal), [f"--allow={kind}"]):
        result = run(case, "generate", "--out=out", "--strict", *flags)
        assert (result.status, result.stderr) == (0, "")


@pytest.mark.parametrize(("kind", "case"), REMARK_CASES, ids=[kind for kind, _ in REMARK_CASES])
def test_a_remark_fails_only_a_strict_run(run, kind, case):
    result = run(case, "generate", "--out=out", "--format=json")
    assert (result.status, kinds_in(result)) == (0, [("warning", kind)])
    refusal = run(case, "check", "--strict")
    assert refusal.status == 1
    assert run(case, "check", "--strict", *offered(refusal)).status == 0


def test_every_kind_has_a_case():
    elsewhere = {"replaced-edit", "foreign-file", "leftover-file", "assumed-key"}
    assert SLIPS.keys() - {kind for kind, _ in SLIP_CASES} <= elsewhere
    assert REMARKS.keys() - {kind for kind, _ in REMARK_CASES} <= elsewhere <= WARNING_KINDS.keys()


def test_one_run_finds_the_slips_of_every_stage_and_waives_no_other_file(run):
    other = OP.replace("scale", "shift").replace("enable", "is_comm_op")
    files = {"a [1]/scale_op": other + "  veiw: True\n", "aclnn_config": "Scael: aclnnMuls"}
    case = ops("", "", "--target=mindspore-2.10", **files)
    flags = offered(run(case, "check"))
    assert flags == [
        "--allow=unknown-key:./a [[]1]/scale_op.yaml",
        "--allow=unusable-op:./a [[]1]/scale_op.yaml",
        "--allow=unused-entry:aclnn_config.yaml",
    ]
    assert run(case, "check", *flags).status == 0


@pytest.mark.parametrize(
    ("word", "name", "expected"),
    [
        *((word, "ScaleExt", True) for word in ("scale_ext", "ScaelExt", "ScalExt", "ScaleExtt", "ScoleExt")),
        ("Mlu", "Mul", True),
        ("Sum", "Sub", False),
        ("HSigmoid", "Sigmoid", False),
        ("Conv2D", "Conv3D", False),
        ("Scale", "ScaleExt", False),
    ],
)
def test_what_counts_as_a_misspelling(word, name, expected):
    assert is_misspelling(word, name) == expected


def test_of_mindspores_own_files_just_three_have_slips(opgen, corpus):
    assert offered(opgen("check", corpus / "mindspore-2.4")) == [
        "--allow=repeated-key:trans_data_op.yaml",
        "--allow=unknown-key:inplace_add_ext_op.yaml",
        "--allow=unknown-key:inplace_adds_ext_op.yaml",
    ]
