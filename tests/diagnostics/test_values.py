"""A value means what its author meant, or there is a message about it."""

import json

import pytest

from harness.frameworks import diagnostics

WRONG = "error: this default is not of type"
DOUBTFUL = (
    "warning: this default is not of type {}, so a call that relies on it may be refused [doubtful-value]"
)


@pytest.fixture
def dump(opgen, tmp_path):
    """Gives the op, if a run takes it, and the messages without their places."""

    def dump(args="x: {dtype: tensor}", more=""):
        lines = "".join(f"    {line}\n" for line in args.split("\n"))
        (tmp_path / "f_op.yaml").write_text(
            f"f:\n  args:\n{lines}  returns: {{y: {{dtype: tensor}}}}\n  {more}\n"
        )
        result = opgen("dump", tmp_path)
        op = None if result.status else json.loads(result.stdout)["f"]
        return op, [line.split(": ", 1)[1] for line in diagnostics(result)]

    return dump


@pytest.mark.parametrize(
    ("dtype", "default", "message"),
    [
        ("int", "1,000", "error: a comma makes a tuple of 1,000; for a number, write 1000"),
        ("tuple[int]", "1,000", "error: a comma makes a tuple of 1,000; for a number, write 1000"),
        ("float", "0,5", f"{WRONG} float"),
        ("tuple[int]", "(1)", f"{WRONG} tuple[int]; a tuple of one needs a comma, as in (1,)"),
        ("str", "'1'", f"{WRONG} str; for text, write \"'1'\""),
        ("str", "true", f"{WRONG} str; for text, write \"'true'\""),
        ("int", "\"'1'\"", f"{WRONG} int"),
        ("int", "1.5", f"{WRONG} int"),
        ("list[int]", "[1, None]", f"{WRONG} list[int]"),
        ("int", str(2**63), "error: this default does not fit in 64 bits"),
        ("tuple[int]", f"(0, {-(2**63) - 1})", "error: this default does not fit in 64 bits"),
        (
            "TypeId",
            "mstype.flaot32",
            "error: MindSpore has no dtype 'mstype.flaot32'; did you mean 'mstype.float32'?",
        ),
        ("float", "mstype.float32", "error: a dtype cannot be the default of an argument of type float"),
    ],
)
def test_a_default_that_contradicts_its_type(dump, dtype, default, message):
    assert dump(f"x:\n  dtype: {dtype}\n  default: {default}") == (None, [message])


@pytest.mark.parametrize(
    ("dtype", "default", "value", "is_doubtful"),
    [
        ("int", str(2**63 - 1), str(2**63 - 1), False),
        ("float", "1", "1", False),
        ("tuple[int]", "100,200", "(100, 200)", False),
        ("tuple[int]", "[1, 2]", "[1, 2]", False),
        ("tuple[int]\n  type_cast: int", "(1)", "1", False),
        ("int\n  arg_handler: str_to_enum", "\"'NCHW'\"", "'NCHW'", False),
        ("tuple[int]", "1", "1", True),
        ("bool", "0", "0", True),
        ("tensor", "0", "0", True),
    ],
)
def test_a_default_that_is_taken(dump, dtype, default, value, is_doubtful):
    op, messages = dump(f"x:\n  dtype: {dtype}\n  default: {default}")
    assert (op["args"][0]["default"], messages) == (value, [DOUBTFUL.format(dtype)] * is_doubtful)


@pytest.mark.parametrize("spelling", ["null", "~", "NULL"])
def test_yamls_null_is_none_for_a_backend(dump, spelling):
    assert dump(more=f"dispatch: {{GPU: {spelling}}}") == dump(more="dispatch: {GPU: None}")


@pytest.mark.parametrize(
    ("value", "said"), [("", "GPU is empty;"), ("none", "'noneCustomize';"), ("off", "'offC")]
)
def test_a_backend_that_is_probably_meant_otherwise(dump, value, said):
    op, (message,) = dump(more=f"dispatch: {{GPU: {value} }}")
    assert op is None
    assert said in message and message.endswith("[doubtful-value]")


def test_an_empty_key_is_an_absent_one(dump):
    assert dump(more="bprop_expander:") == dump()


def test_a_repeated_argument_is_an_error_even_where_repeated_keys_are_allowed(dump, opgen, tmp_path):
    note = "note: this entry of 'args' would be lost; rename one of them"
    assert dump("x: {dtype: tensor}\nx: {dtype: tensor}") == (None, ["error: key 'x' is repeated", note])
    assert opgen("check", "--allow=repeated-key", tmp_path).status == 1
