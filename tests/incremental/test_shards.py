"""Shards group compiles, and a change touches only its own."""

import json
import re

import pytest

from harness.rebuild import Cost, rebuild
from harness.scratch import changed, unary_op, write_small_package
from opgen.sharding import shard_of

NAMES = ["ceil", "cos", "floor", "sin"]
SHARDS = 2
TARGET = "//sharded:ascend"


def shard(name, count=SHARDS):
    return f"shard_{shard_of(f'{name}_op', count)}"


@pytest.fixture(scope="module")
def first_build(checkout):
    write_small_package(checkout, "sharded", NAMES, SHARDS)
    return Cost(checkout.build(TARGET))


def test_ops_are_generated_alone_and_compiled_together(first_build):
    assert first_build.generated == NAMES
    # Each shard has a unit for the neutral layer and one for the backend.
    assert first_build.compiled == [
        "op_register",
        "pyboost_grad_functions",
        *["shard_0"] * 2,
        *["shard_1"] * 2,
    ]


@pytest.mark.usefixtures("first_build")
def test_a_new_op_touches_one_shard(checkout):
    with changed(checkout, {"sharded/tan_op.yaml": unary_op("tan")}):
        cost = rebuild(checkout, TARGET)
    assert cost.generated == ["tan"]
    assert cost.compiled == ["op_register", shard("tan"), shard("tan")]


@pytest.mark.usefixtures("first_build")
def test_the_flag_gives_each_op_its_own_units(checkout):
    cost = Cost(checkout.misses(TARGET, "--@rules_opgen//rules:sharding=false"))
    assert cost.generated == []
    assert cost.compiled == sorted(NAMES * 2)


@pytest.mark.full
def test_every_real_ascend_op_compiles_and_a_new_one_touches_one_shard(checkout, real_ops, corpus):
    target = f"//{real_ops.package}:whole"
    checkout.run("clean")
    whole = Cost(checkout.build(target))
    assert len(list((checkout.root / real_ops.package).rglob("*_op.yaml"))) == 524
    assert sum(name.startswith("shard_") for name in whole.compiled) == 2 * 16

    expected = json.loads((corpus / "mindspore-2.4/expected.json").read_text())["ops"]
    archive = (checkout.root / f"bazel-bin/{real_ops.package}/libwhole.a").read_bytes()
    compiled = {name.decode() for name in re.findall(rb"7pyboost\d+(\w+?)Ascend4Call", archive)}
    assert len(expected) == 304
    assert {op["class"] for op in expected.values()} <= compiled

    with changed(checkout, {f"{real_ops.package}/brand_new_op.yaml": unary_op("brand_new")}):
        cost = rebuild(checkout, target)
    assert cost.generated == ["brand_new"]
    assert cost.compiled == ["op_register", shard("brand_new", 16), shard("brand_new", 16)]
