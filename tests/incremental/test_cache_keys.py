"""Cache keys hold the templates and the generator, and nothing of the place or the mode of a build."""

import pytest

from harness.bazel import Workspace, having
from harness.rebuild import Cost, rebuild
from harness.scratch import changed, copy_sources, unary_op, write_small_package

TEMPLATES = "templates/mindspore"
GENERATION = "--output_groups=generated_sources"


def replaced(checkout, path, old, new):
    return {path: checkout.read(path).replace(old, new)}


@pytest.fixture(scope="session")
def elsewhere(tmp_path_factory):
    """Another path, output base and environment."""
    folder = tmp_path_factory.mktemp("elsewhere")
    (folder / "home/clone").mkdir(parents=True)
    with Workspace(folder / "home/clone", folder / "output") as workspace:
        workspace.environment |= {"USER": "other", "LOGNAME": "other", "LC_ALL": "C", "TZ": "Asia/Tokyo"}
        workspace.environment["PATH"] += f":{folder}"
        yield workspace


def test_another_checkout_output_base_and_user_run_nothing(checkout, elsewhere, subject):
    copy_sources(elsewhere.root, checkout.root)
    elsewhere.write("user.bazelrc", checkout.read("user.bazelrc"))
    elsewhere.run("clean")
    cost = Cost(elsewhere.build(*subject.targets))
    assert [action for action in cost.actions if not action.cache_hit] == []
    assert subject.op in cost.generated
    assert subject.op in cost.compiled

    # The precompiled header is large, and no hit needs it.
    assert cost.mnemonics["OpgenPrecompile"] == ("gcc_precompiled_headers" in checkout.read("user.bazelrc"))
    assert not list(elsewhere.output_base.glob("execroot/*/bazel-out/*/bin/runtime/*/*.precompiled.h.*"))


@pytest.mark.full
def test_a_checkout_that_has_built_without_the_cache_still_shares_compiles(checkout, elsewhere, tmp_path):
    target, cache = "//offline:ascend", f"--disk_cache={tmp_path}"
    write_small_package(checkout, "offline", ["cos"])
    copy_sources(elsewhere.root, checkout.root)
    elsewhere.run("clean")
    assert "cos" in Cost(elsewhere.misses(target, "--disk_cache=")).compiled

    for workspace in (checkout, elsewhere):
        workspace.write("offline/sin_op.yaml", unary_op("sin"))
    checkout.misses_after_clean(target, cache)
    pulled = elsewhere.build(target, cache)
    assert Cost(pulled).compiled.count("sin") == 2
    assert [action for action in pulled if not action.cache_hit] == []


def test_one_backends_template_compiles_no_other_backend(checkout, subject):
    path = f"{TEMPLATES}/common/gpu.cc.j2"
    edit = {path: checkout.read(path) + "{% block includes %}\n#include <utility>\n{% endblock %}\n"}
    gpu = f"//{subject.consumers}:gpu"
    with changed(checkout, edit):
        cost = rebuild(checkout, *subject.targets, gpu)
    assert cost.compiled == [subject.bystander]
    (compile_action,) = having("CppCompile", cost.actions)
    assert compile_action.target.endswith(gpu)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (f"{TEMPLATES}/2.4/op.h.j2", "{{ banner }}", "{{ banner }} Edited."),
        ("tools/opgen/rendering.py", "Do not edit.", "Do not edit. Edited."),
    ],
    ids=["template", "generator"],
)
def test_a_live_worker_gives_what_a_cold_build_gives(checkout, subject, path, old, new):
    arguments = (f"//{subject.package}:pyboost_ascend", GENERATION, "--disk_cache=")
    checkout.run("clean")
    before = checkout.build(*arguments)
    assert {action.runner for action in before} == {"worker"}
    assert not any(b"Edited." in text for text in checkout.outputs(before).values())

    with changed(checkout, replaced(checkout, path, old, new)):
        checkout.run("build", *arguments)
        warm = checkout.outputs(before)
        cold = checkout.outputs(checkout.misses_after_clean(*arguments))  # `clean` ends the workers too.
    assert warm == cold
    assert any(b"Edited." in text for text in warm.values())


def test_another_compilation_mode_generates_nothing_with_path_mapping(checkout, subject):
    arguments = (*subject.targets, "--output_groups=generated_sources,classes", "--config=path-mapping")
    fastbuild = checkout.misses_after_clean(*arguments, "-c", "fastbuild")
    checkout.run("clean")
    opt = Cost(checkout.build(*arguments, "-c", "opt"))
    assert [action for action in opt.actions if not action.cache_hit] == []
    assert subject.op in opt.generated
    assert len(opt.actions) == len(fastbuild)

    # What came from the other mode's cache entries compiles.
    compiled = Cost(checkout.misses(f"//{subject.consumers}:gpu", "--config=path-mapping", "-c", "opt"))
    assert compiled.generated == []
    assert subject.bystander in compiled.compiled
