"""Editing one op costs that op."""

import pytest

from harness.rebuild import Cost, rebuild
from harness.scratch import changed, unary_op
from harness.subjects import CATALOG

CHECKS = {"OpgenSplit", "OpgenValidate"}


def with_argument(checkout, subject, name):
    argument = f"    {name}:\n      dtype: float\n      default: 1.0\n  returns:"
    return {subject.op_file(): checkout.read(subject.op_file()).replace("  returns:", argument)}


def appended(checkout, path, text):
    return {path: f"{checkout.read(path)}\n{text}\n"}


def cost_of(checkout, subject, files):
    with changed(checkout, files):
        return rebuild(checkout, *subject.targets)


def assert_costs_one_op(cost, subject, *, generations, compiles):
    assert cost.generated == [subject.op] * generations
    assert cost.compiled == [subject.op] * compiles
    assert set(cost.mnemonics) <= CHECKS | {"OpgenGenerate", "CppCompile", "CppArchive"}
    assert 0 < len(cost.actions) <= 9


def cost_of_losing_the_op(checkout, subject, replacement):
    """Also checks that its header cannot be included while the old file is still in the output tree."""
    consumer = f"//{subject.consumers}:of_all"
    checkout.run("build", *subject.targets, consumer, "--remote_download_all")
    removal = dict.fromkeys([subject.op_file(), subject.doc_file, subject.hook_file])
    with changed(checkout, removal | replacement):
        warm = checkout.misses(*subject.targets)
        failure = checkout.run("build", consumer, check=False)
        assert f"auto_generate/{subject.op}.h" in failure.stderr
        assert failure.returncode == 1
        return Cost(warm + checkout.misses_after_clean(*subject.targets))


def is_registered(checkout, subject, suffix=""):
    archive = checkout.root / f"bazel-bin/{subject.package}/libpyboost_ascend_register.lo"
    return f"Register{subject.op.capitalize()}{suffix}Ascend".encode() in archive.read_bytes()


def test_a_comment_compiles_nothing(checkout, subject):
    comment = {subject.op_file(): "# Moves every line down.\n" + checkout.read(subject.op_file())}
    cost = cost_of(checkout, subject, comment)
    assert cost.generated == [subject.op]
    assert set(cost.mnemonics) <= CHECKS | {"OpgenGenerate"}


def test_an_argument_compiles_the_ops_two_layers_and_a_kernel_that_takes_it(checkout, subject):
    cost = cost_of(checkout, subject, with_argument(checkout, subject, "scale"))
    assert_costs_one_op(cost, subject, generations=1, compiles=3 if subject == CATALOG else 2)


def test_a_doc_compiles_nothing(checkout, subject):
    cost = cost_of(checkout, subject, {subject.doc_file: f"{subject.op}:\n  description: Rewritten.\n"})
    assert_costs_one_op(cost, subject, generations=0, compiles=0)


def test_an_aclnn_entry_compiles_the_ops_ascend_file(checkout, subject):
    entry = f"{subject.op.capitalize()}: aclnnAnother"
    cost = cost_of(checkout, subject, appended(checkout, f"{subject.package}/aclnn_config.yaml", entry))
    assert_costs_one_op(cost, subject, generations=1, compiles=1)


def test_a_hook_compiles_itself(checkout, subject):
    cost = cost_of(checkout, subject, appended(checkout, subject.hook_file, "int edited_hook = 1;"))
    assert_costs_one_op(cost, subject, generations=0, compiles=1)


def test_a_new_op_compiles_itself_and_the_lists(checkout, subject):
    name = f"{subject.op}_twin"
    cost = cost_of(checkout, subject, {subject.op_file("_twin"): unary_op(name)})
    assert cost.generated == [name]
    assert set(cost.compiled) == {name, "op_register"}
    assert len(cost.compiled) <= 5
    assert is_registered(checkout, subject, "Twin")


def test_a_removed_op_compiles_the_lists_and_leaves_nothing_visible(checkout, subject):
    cost = cost_of_losing_the_op(checkout, subject, {})
    assert cost.generated == []
    assert set(cost.compiled) == {"op_register"}
    assert not is_registered(checkout, subject)


def test_a_renamed_op_compiles_itself_and_the_lists(checkout, subject):
    name = f"{subject.op}_renamed"
    cost = cost_of_losing_the_op(checkout, subject, {subject.op_file("_renamed"): unary_op(name)})
    assert cost.generated == [name]
    assert set(cost.compiled) == {name, "op_register"}
    assert len(cost.compiled) <= 5
    assert is_registered(checkout, subject, "Renamed")
    assert not is_registered(checkout, subject)


@pytest.mark.parametrize("change", ["edit", "addition"])
def test_a_consumer_of_one_op_keeps_its_hits(checkout, subject, change):
    edit = with_argument(checkout, subject, "offset")
    addition = {subject.op_file("_other"): unary_op(f"{subject.op}_other")}
    with changed(checkout, edit if change == "edit" else addition):
        cost = rebuild(checkout, f"//{subject.consumers}:of_one", f"//{subject.consumers}:gpu")
    assert cost.mnemonics["OpgenSplit"] == 1
    assert set(cost.mnemonics) <= CHECKS | {"OpgenAggregate"}
