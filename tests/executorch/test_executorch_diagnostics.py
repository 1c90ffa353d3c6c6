"""A catalogue of mistakes in kernel files: one small edit each, and all that is said about it."""

import pytest

from harness.frameworks import diagnostics
from opgen.executorch.model import DTYPES

SOUND = """\
- func: demo::f.out(Tensor self, int n, *, Tensor(a!) out) -> Tensor(a!)
  type_alias: {Real: [Float]}
  dim_order_alias: {Flat: [0]}
  kernels:
    - arg_meta: {self: [Real, Flat], out: [Real, Flat]}
      kernel_name: demo::f_out
"""


def edit(old, new):
    return SOUND.replace(old, new, 1)


def entry(schema, kernel="k"):
    return f"- func: {schema}\n  kernels: [kernel_name: {kernel}]\n"


def keyed(count, dtypes):
    """An entry with `count` tensors, each under a type alias of its own."""
    names = [f"t{n}" for n in range(count)]
    return (
        f"- kernels:\n  - kernel_name: k\n    arg_meta: {{{', '.join(f'{n}: [{n}, D]' for n in names)}}}\n"
        f"  type_alias: { {name: list(dtypes) for name in names} }\n  dim_order_alias: {{D: [0, 1, 2, 3]}}\n"
        f"  func: f({', '.join(f'Tensor {n}' for n in names)}) -> ()\n"
    )


CATALOGUE = {
    "not a list": ("op: add.out", ["1:1: error: a kernel file must be a list, not a mapping"]),
    "no name": ("- kernels: []", ["1:3: error: an entry needs exactly one of 'func' and 'op'"]),
    "bad name": (
        edit("demo::f.out", "../f"),
        ["1:9: error: an op's name must look like 'namespace::name.overload', not '../f'"],
    ),
    "no result": (
        entry("f(int n)"),
        ["1:9: error: a schema must look like 'name.out(Tensor x, *, Tensor(a!) out) -> Tensor(a!)'"],
    ),
    "unclosed": (entry("f(int n -> ()"), ["1:10: error: this '(' is never closed"]),
    "open quote": (entry("f(str s='a) -> ()"), ["1:17: error: this quote is never closed"]),
    "long schema": (entry("f" * 10_001), ["1:9: error: 'func' is over the limit of 10,000 characters"]),
    "unnamed argument": (edit("int n", "int"), ["1:34: error: argument 'int' needs both a type and a name"]),
    "repeated argument": (
        edit("int n", "int self"),
        ["1:34: error: argument 'self' is repeated", "1:21: note: the first one is here"],
    ),
    "unknown type": (
        edit("int n", "Scaler n"),
        ["1:34: error: ExecuTorch cannot pass 'n' of type Scaler; did you mean 'Scalar'?"],
    ),
    "list result": (
        entry("f() -> Tensor[]"),
        ["1:16: error: ExecuTorch cannot return Tensor[]; use out arguments"],
    ),
    "every mistake": (
        edit("Float", "Flaot").replace("[0]", "[1]").replace("out: [Real", "out: [Rael"),
        [
            "2:23: error: unknown dtype 'Flaot'; did you mean 'Float'?",
            "3:27: error: a dim order must hold each of 0 to 0 once",
            "5:44: error: 'type_alias' does not define 'Rael'; did you mean 'Real'?",
        ],
    ),
    "inline value": (
        edit("[Real, Flat]", "[Real, [0]]"),
        ["5:31: error: this must be a name from 'dim_order_alias', not a list"],
    ),
    "no such argument": (
        edit("{self:", "{slef:"),
        ["5:18: error: 'demo::f.out' has no argument 'slef'; did you mean 'self'?"],
    ),
    "not a tensor": (
        edit("{self:", "{n:"),
        ["5:18: error: 'n' is of type int; keys hold only single tensors"],
    ),
    "tensor left out": (
        edit(", out: [Real, Flat]", ""),
        ["5:18: error: 'arg_meta' lacks 'out', so no call would match; keys hold every tensor"],
    ),
    "kernel is a keyword": (
        edit("f_out", "delete"),
        ["6:26: error: 'kernel_name' cannot hold the C++ keyword 'delete'"],
    ),
    "namespace is the C library's": (
        edit("demo::f_out", "random::f"),
        ["6:20: error: 'kernel_name' cannot hold the C library's global name 'random'"],
    ),
    "kernel is a macro": (
        edit("f_out", "errno"),
        ["6:26: error: 'kernel_name' cannot hold the macro 'errno'"],
    ),
    "namespace is a type": (
        edit("demo::f_out", "torch::executor::Tensor::f"),
        ["6:37: error: 'kernel_name' cannot hold ExecuTorch's type 'Tensor'"],
    ),
    "kernel is a namespace": (
        entry("f() -> ()", "a::b") + entry("g() -> ()", "a::native::b::g"),
        [
            "2:26: error: 'a::native::b' is both a function and a namespace",
            "4:26: note: the namespace is here",
        ],
    ),
    "dispatch without the CPU": (
        "- func: f() -> ()\n  dispatch: {CUDA: k}",
        [
            "1:9: error: 'aten::f' has no 'kernels', and no CPU kernel in 'dispatch', "
            "so nothing is registered [no-kernels]"
        ],
    ),
    "dispatch beside kernels": (
        SOUND + "  dispatch: {CPU: k}",
        ["7:19: warning: 'k' is not registered, as 'kernels' takes the place of 'dispatch' [unused-entry]"],
    ),
    "kernel is code": (
        edit("f_out", "f();"),
        ["6:26: error: each part of 'kernel_name' must be an identifier, not 'f();'"],
    ),
    "deep namespace": (
        edit("f_out", "a::b::c::f"),
        ["6:20: error: a kernel's namespace has at most 3 levels"],
    ),
    "same key twice": (
        "- func: f() -> ()\n  kernels: [kernel_name: a, kernel_name: b]",
        ["2:42: error: 'aten::f' has two kernels for the key 'default'", "2:26: note: the other one is here"],
    ),
    "same op twice": (
        entry("f() -> ()") + entry("f() -> ()", "other"),
        [
            "3:9: error: 'aten::f' is in this file twice; list its kernels in one entry",
            "1:9: note: the first entry is here",
        ],
    ),
    "identical duplicate": (
        SOUND * 2,
        [
            "7:9: warning: 'demo::f.out' is in this file twice [duplicate-op]",
            "1:9: note: the first entry is here",
        ],
    ),
    "overloaded on the result": (
        entry("f() -> ()") + entry("g() -> int"),
        [
            "4:26: error: 'k' would be declared twice, differing only in its result",
            "2:26: note: the other one is here",
        ],
    ),
    "unknown key": (
        edit("kernels", "kernles"),
        [
            "1:9: error: 'demo::f.out' has no 'kernels', so nothing is registered [no-kernels]",
            "4:3: error: unknown key 'kernles'; did you mean 'kernels'? [unknown-key]",
        ],
    ),
    "too many keys": (
        keyed(9, DTYPES),
        ["2:18: error: this kernel's dtypes combine to over the limit of 2,000 keys"],
    ),
    "key too long": (
        keyed(70, ["Float"]),
        ["2:18: error: this kernel's key is over the runtime's limit of 658 characters"],
    ),
    "code fence": (
        f"```yaml\n{SOUND}```",
        ["1:1: error: a Markdown code fence is not YAML; delete this line"],
    ),
}


@pytest.fixture
def run(opgen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, *flags, **files):
        for stem, text in files.items():
            (tmp_path / f"{stem}.yaml").write_text(text)
        return opgen(command, "--target=executorch", *flags, *(f"{stem}.yaml" for stem in files))

    return run


@pytest.mark.parametrize(("text", "expected"), CATALOGUE.values(), ids=CATALOGUE)
def test_catalogue(run, text, expected):
    result = run("check", ops=text)
    assert diagnostics(result) == [f"ops.yaml:{line}" for line in expected]
    assert result.status == ("error:" in expected[0])


def test_an_op_that_aten_lacks_or_executorch_cannot_call(run):
    ops = "- {op: grwo, kernels: [kernel_name: a]}\n- {op: draw, kernels: [kernel_name: b]}"
    aten = "- func: grow() -> ()\n- func: draw(Generator? g) -> ()"
    assert diagnostics(run("check", ops=ops, native_functions=aten)) == [
        "ops.yaml:1:8: error: native_functions.yaml has no op 'grwo'; did you mean 'grow'?",
        "ops.yaml:2:8: error: ExecuTorch cannot pass 'g' of type Generator?",
        "native_functions.yaml:2:14: note: the schema is here",
    ]


def test_an_op_entry_without_native_functions(run):
    ops = "- op: neg.out\n" + SOUND.partition("\n")[2]
    dumped = run("dump", ops=ops)
    assert '"v1/6;0|6;0|6;0"' in dumped.stdout and "[assumed-key]" in dumped.stderr
    generated = run("generate", "--out=out", ops=ops)
    assert (
        generated.status == 1 and "ops.yaml:1:7: error: 'aten::neg.out' needs its schema" in generated.stderr
    )


def test_a_kernel_file_with_the_name_of_pytorchs(run):
    assert diagnostics(run("check", native_functions=SOUND)) == [
        "native_functions.yaml:4:3: error: a file of this name gives only schemas; "
        "rename it to have its 'kernels' registered [skipped-file]"
    ]


def test_two_files_that_disagree_on_a_schema(run):
    assert diagnostics(run("check", a=SOUND, b=entry("demo::f.out(int n) -> ()"))) == [
        "b.yaml:1:9: error: 'demo::f.out' has two different schemas",
        "a.yaml:1:9: note: the other one is here",
    ]
