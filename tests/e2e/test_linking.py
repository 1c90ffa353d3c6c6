"""What a link makes of two libraries with an op of one name, and of an op that lacks a function."""

import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.full

FILES = Path(__file__).with_name("linking")

CLASHES = {
    "yaml": "op 'scale': two libraries have it from different op files, modules or templates",
    "module": "op 'scale': two libraries have it from different op files, modules or templates",
    "hook": "op 'scale': two libraries give it different hooks",
    "added_hook": "op 'scale': two libraries give it different hooks (set 2)",
    "table": "op 'scale': two libraries make its ascend class with different aclnn tables or templates",
    "class": "class 'Scale': two libraries have it for different ops",
}


@pytest.fixture(scope="module")
def errors(stranger):
    """Builds everything once, and gives what Bazel said of each target that failed, by its name."""
    files = {
        f"linking/{path.relative_to(FILES)}".removesuffix(".txt"): path.read_text()
        for path in FILES.rglob("*")
        if path.is_file()
    }
    stranger.hold(stranger.smoke | files)
    output = stranger.run("build", "--keep_going", "//linking:all", check=False).stderr
    reports = re.split(r"^(?=ERROR: )", output, flags=re.MULTILINE)
    named = ((re.search(r"(?:from target|rule) //linking:(\w+)", report), report) for report in reports)
    return {found[1]: report for found, report in reversed(list(named)) if found}


@pytest.mark.parametrize("program", ["binary", "test"])
@pytest.mark.parametrize("difference", CLASHES)
def test_different_ops_of_one_name_do_not_link(errors, difference, program):
    assert f"multiple definition of '{CLASHES[difference]}'" in errors[f"{difference}_{program}"]


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("module_in_one", r"op 'scale' is in both \S+:first_ops and \S+, which differ in `module`"),
        ("table_in_one", r"op 'scale' is in both \S+:first_ops and \S+, which differ in its aclnn entry"),
        (
            "hook_in_one",
            r"op 'scale' has the hooks \S+:twice and \S+:thrice, which both define \w+ScaleKernel",
        ),
    ],
)
def test_one_target_refuses_them_too(errors, target, message):
    assert re.search(message, errors[target])


@pytest.mark.usefixtures("errors")
@pytest.mark.parametrize("program", ["same_op", "added_kernel"])
def test_one_op_that_is_reached_twice_merges(stranger, program):
    assert stranger.run("run", f"//linking:{program}").stdout.splitlines()[-1] == "20"


@pytest.mark.usefixtures("errors")
def test_shared_libraries_that_disagree_stop_the_program_as_it_starts(stranger):
    stranger.run("run", "//linking:loads_again")
    result = stranger.run("run", "//linking:loads_other_hook", check=False)
    assert result.returncode != 0
    assert f"opgen: {CLASHES['hook']}\n" in result.stderr


@pytest.mark.parametrize(
    ("program", "advice", "count"),
    [
        ("lacks_kernel", "op 'scale' lacks its kernel; `opgen new --module=team scale`", 1),
        ("lacks_infer", "op 'scale' lacks its infer function; `opgen new --module=rivals scale`", 2),
        (
            "lacks_shape_infer",
            "op 'stretch' lacks its shape infer function; `opgen new --host_kernel stretch`",
            2,
        ),
    ],
)
def test_a_missing_function_gets_one_line_that_says_how_to_start_it(errors, program, advice, count):
    assert advice in errors[program]
    assert errors[program].count("undefined reference") == errors[program].count("` starts it") == count
