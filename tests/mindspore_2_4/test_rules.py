"""The PyBoost rules, from a module that depends on this one."""

import json
import re
import shutil
import subprocess

import pytest

from harness.bazel import consumer
from harness.paths import ROOT

LOADS = """\
load("@rules_cc//cc:cc_binary.bzl", "cc_binary")
load("@rules_cc//cc:cc_library.bzl", "cc_library")
load("@rules_opgen//rules:defs.bzl", "op_library", "pyboost_cc_library", "pyboost_hook", "pyboost_sources")
"""
MODULE = """\
bazel_dep(name = "platforms", version = "0.0.10")
tree = use_repo_rule("@rules_opgen//rules:repositories.bzl", "mindspore_source_tree")
tree(name = "mindspore", path = "checkout")
"""
OPS = 'op_library(name = "ops", srcs = glob(["*_op.yaml"]), %s)\n'


def op(name, dispatch="enable: True"):
    text = f"{name}:\n  args: {{x: {{dtype: tensor}}}}\n  returns: {{y: {{dtype: tensor}}}}\n"
    return f"{text}  dispatch: {{{dispatch}}}\n" if dispatch else text


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    with consumer(folder / "module", folder / "output", module=MODULE) as workspace:
        yield workspace


@pytest.fixture
def package(workspace, request):
    """Writes a package named after the test, and gives its label."""
    name = request.node.name

    def write(build, **files):
        workspace.write(f"{name}/BUILD.bazel", LOADS + build)
        for path, text in files.items():
            workspace.write(f"{name}/{path}", text)
        return f"//{name}"

    return write


def compiles(workspace, *arguments):
    """The command line of each compile, by the base name of its source."""
    *flags, target = arguments
    graph = json.loads(
        workspace.run("aquery", "--output=jsonproto", *flags, f"mnemonic(CppCompile, {target})").stdout
    )
    commands = [action["arguments"] for action in graph["actions"]]
    return {"/".join(command[command.index("-c") + 1].split("/")[-2:]): command for command in commands}


def outputs(workspace, *arguments):
    files = workspace.run("cquery", "--output=files", *arguments).stdout.split()
    return {file.rpartition("/")[2] for file in files}


def test_the_attributes_of_cc_library(workspace, package):
    here = package(
        OPS % ""
        + """
config_setting(name = "fast", values = {"compilation_mode": "opt"})
pyboost_cc_library(
    name = "lib", ops = [":ops"], backend = select({":fast": "ascend", "//conditions:default": "cpu"}),
    copts = ["-DCOPT=1 -DMODE=$(COMPILATION_MODE)"], defines = ["SHARED"], local_defines = ["LOCAL"],
    features = ["-random_seed"], tags = ["tagged"], testonly = True,
)
cc_library(name = "user", srcs = ["user.cc"], deps = [":lib"], testonly = True)
pyboost_cc_library(
    name = "elsewhere", ops = [":ops"], target_compatible_with = ["@platforms//:incompatible"],
)""",
        **{"a_op.yaml": op("a"), "user.cc": ""},
    )
    command = compiles(workspace, f"{here}:lib")["auto_generate/a.cc"]
    assert "/cpu/" in command[command.index("-c") + 1]
    assert {"-DCOPT=1", "-DMODE=fastbuild", "-DSHARED", "-DLOCAL"} <= set(command)
    assert not any(word.startswith("-frandom-seed") for word in command)
    (user,) = compiles(workspace, f"{here}:user").values()
    assert "-DSHARED" in user and "-DLOCAL" not in user and "-DCOPT=1" not in user
    assert "is incompatible" in workspace.run("build", f"{here}:elsewhere", check=False).stderr


def test_the_error_for_misnamed_files_can_be_pasted(workspace, package):
    files = {
        "both_op.yaml": op("first") + op("second", None),
        "fine_op.yaml": op("fine"),
        "z_op.yaml": op("y"),
    }
    sources = 'pyboost_sources(name = "gen", ops = [":ops"], backends = ["cpu"])'
    here = package(OPS % "" + sources, **files)
    message = workspace.run("build", f"{here}:gen", check=False).stderr
    text = message[message.index("op_names = {") : message.index("    },\n") + 6]
    assert text.split() == 'op_names = { "both_op.yaml": ["first", "second"], "z_op.yaml": ["y"], },'.split()  # noqa: SIM905

    package(OPS % text + sources)
    workspace.run("build", f"{here}:gen")
    headers = {name for name in outputs(workspace, f"{here}:gen") if name.endswith(".h")}
    assert {"first.h", "second.h", "fine.h", "y.h"} <= headers and not {"both.h", "z.h"} & headers


def test_slips_fail_until_the_closing_message_is_pasted_and_remarks_only_if_strict(workspace, package):
    files = {
        "a_op.yaml": op("a", "enable: True, Acsend: A"),
        "b_op.yaml": op("scale"),
        "b_doc.yaml": "b: {description: Of no op.}",
        "aclnn_config.yaml": "Scael: aclnnMuls",
    }
    build = 'op_library(name = "ops", srcs = glob(["*.yaml"]),\n%s)'
    here = package(build % 'strict = False, allow = ["empty-file"]', **files)
    message = workspace.run("build", f"{here}:ops", check=False).stderr
    assert "a_op.yaml:4:28: error: unknown key 'Acsend'; did you mean 'Ascend'? [unknown-key]" in message
    pasted = re.search(r"give the target:\n\n(.*?)\n\n", message, re.DOTALL)[1]
    assert "".join(pasted.split()) == (
        'allow=["empty-file","unknown-key:a_op.yaml","unused-entry:aclnn_config.yaml",],'
        'op_names={"b_op.yaml":["scale"],},'
    )
    package(build % pasted)
    assert "b_doc.yaml:1:1: warning: there is no op 'b'" in workspace.run("build", f"{here}:ops").stderr
    package(build % f"{pasted} strict = True")
    assert "b_doc.yaml:1:1: error: " in workspace.run("build", f"{here}:ops", check=False).stderr


def test_the_aclnn_table_counts_wherever_it_lies_or_the_build_fails(workspace, package):
    libraries = {
        "above": 'srcs = ["yaml/a_op.yaml"], strict = True',
        "beside": 'srcs = [":near/b_op.yaml"]',
        "selected": 'srcs = select({"//conditions:default": ["near/b_op.yaml"]})',
        "grouped": 'srcs = [":files"]',
        "listed": 'srcs = glob(["near/*.yaml"])',
        "set_aside": 'srcs = ["near/b_op.yaml"], aclnn_config = "other.yaml"',
        "of_a_dependency": 'srcs = [], aclnn_config = "other.yaml", deps = [":plain"]',
        "plain": 'srcs = ["c_op.yaml"]',
    }
    rules = 'op_library(name = "{0}", {1})\npyboost_sources(name = "{0}_gen", ops = [":{0}"])\n'
    build = 'filegroup(name = "files", srcs = ["near/b_op.yaml"])\n'
    build += "".join(rules.format(*item) for item in libraries.items())
    files = {"far/aclnn_config.yaml": "B: aclnnFar"}
    files |= {"yaml/a_op.yaml": op("a"), "near/b_op.yaml": op("b"), "c_op.yaml": op("c")}
    files |= {"aclnn_config.yaml": "A: aclnnMine\nZ: aclnnZ", "near/aclnn_config.yml": "B: aclnnMine"}
    here = package(build, **files, **{"other.yaml": "C: aclnnMine"})
    sound = list(libraries)[:5]
    workspace.run("build", *(f"{here}:{name}_gen" for name in sound))
    for name in sound:
        (source,) = workspace.root.glob(f"bazel-bin/{here[2:]}/{name}.opgen/**/ascend/**/?.cc")
        assert "LAUNCH_ACLNN(aclnnMine," in source.read_text()
    message = workspace.run("build", "-k", f"{here}:set_aside", f"{here}:of_a_dependency", check=False).stderr
    assert "near/aclnn_config.yml:1:1: error: another aclnn table is named" in message
    assert "other.yaml:1:1: error: 'C' is a class of a dependency" in message


def test_an_empty_only_takes_no_op(workspace, package):
    here = package(
        OPS % ""
        + """
pyboost_sources(name = "gen", ops = [":ops"], only = [])
pyboost_cc_library(name = "lib", ops = [":ops"], backend = "cpu", only = [])""",
        **{"a_op.yaml": op("a")},
    )
    workspace.run("build", f"{here}:gen", f"{here}:lib")
    assert not {"a.h", "a.cc"} & outputs(workspace, f"{here}:gen")
    assert not [source for source in compiles(workspace, f"{here}:lib") if source.endswith("/a.cc")]


def test_ops_of_two_libraries_are_checked_against_each_other(workspace, package):
    here = package(
        """
op_library(name = "one", srcs = ["one/a_op.yaml"])
op_library(name = "two", srcs = ["two/a_op.yaml"])
pyboost_sources(name = "gen", ops = [":one", ":two"])""",
        **{"one/a_op.yaml": op("a"), "two/a_op.yaml": op("a", None)},
    )
    message = workspace.run("build", f"{here}:gen", check=False).stderr
    assert "two/a_op.yaml:1:1: error: op 'a' is defined twice, differently\n  a:\n  ^" in message
    assert "one/a_op.yaml:1:1: note: the other is here" in message


def test_only_follows_the_calls_of_the_chosen_backend(workspace, package):
    here = package(
        OPS % 'hooks = [":a_cpu", ":a_gpu", ":b"]'
        + """
pyboost_hook(name = "a_cpu", op = "a", backends = ["cpu"], uses = ["b"])
pyboost_hook(name = "a_gpu", op = "a", backends = ["gpu"], uses = ["d"])
pyboost_hook(name = "b", op = "b", uses = ["c"])
pyboost_sources(name = "gen", ops = [":ops"], backends = ["cpu"], only = ["a"])
pyboost_sources(name = "typo", ops = [":ops"], only = ["e"])""",
        **{f"{name}_op.yaml": op(name) for name in "abcd"},
    )
    assert {name for name in outputs(workspace, f"{here}:gen") if len(name) == 4} == {"a.cc", "b.cc", "c.cc"}
    assert "`only` names the op 'e'" in workspace.run("build", f"{here}:typo", check=False).stderr


def test_a_missing_hook_builds_and_is_named_when_linked(workspace, package):
    here = package(
        OPS % ""
        + """
pyboost_cc_library(name = "lib", ops = [":ops"], backend = "cpu")
cc_binary(name = "main", srcs = ["main.cc"], deps = [":lib"])""",
        **{"my_new_op.yaml": op("my_new", "enable: True, CPU: MyNewCpu"), "main.cc": "int main() {}"},
    )
    workspace.run("build", f"{here}:lib")
    message = workspace.run("build", f"{here}:main", check=False).stderr
    for function in ("MyNewInferShape", "MyNewInferType", "MyNewCpuCustomize"):
        assert f"::{function}(" in message


def test_a_supplied_header_wins(workspace, package):
    header = """
#include "ops/ops_func_impl/op_func_impl.h"
namespace mindspore::ops { class AFuncImpl : public OpFuncImpl {}; }"""
    here = package(
        OPS % 'hooks = [":hook"]'
        + """
pyboost_hook(name = "hook", op = "a", hdrs = ["include/infer/ops_func_impl/a.h"], includes = ["include"])
pyboost_cc_library(name = "lib", ops = [":ops"])
cc_binary(name = "main", srcs = ["main.cc"], deps = [":lib"])""",
        **{
            "a_op.yaml": op("a", None),
            "include/infer/ops_func_impl/a.h": header,
            "main.cc": '#include "ops/op_def.h"\nint main() { return 42*!!mindspore::ops::GetOpDef("A"); }',
        },
    )
    # With the generated declaration this would not link, for lack of AInferShape.
    assert workspace.run("run", f"{here}:main", check=False).returncode == 42


def test_templates_can_be_replaced_and_python_is_an_output_group(workspace, package):
    here = package(
        OPS % 'templates = ["primitive.h.j2"], docs = ["a_ext_doc.yaml"]'
        + 'pyboost_sources(name = "gen", ops = [":ops"])',
        **{
            "a_ext_op.yaml": op("a_ext"),
            "a_ext_doc.yaml": "a_ext: {description: Does a.}",
            "primitive.h.j2": "// Mine: {{ op.class_name }}\n",
        },
    )
    workspace.run("build", "--output_groups=op_defs,python", f"{here}:gen")
    folder = workspace.root / "bazel-bin" / here[2:]
    assert next(folder.rglob("primitives/a_ext.h")).read_text() == "// Mine: AExt\n"
    assert 'def a(x):\n    r"""\n    Does a.\n' in (folder / "gen/python/gen_extend_func.py").read_text()


@pytest.fixture(scope="module")
def source_tree(workspace):
    """Simulated: the embedded headers stand in for MindSpore's, with the umbrella include that those have."""
    folder = workspace.root / "checkout/mindspore/ops"
    shutil.copytree(ROOT / "runtime/include", folder)
    shutil.copytree(ROOT / "kernel/include", folder, dirs_exist_ok=True)
    with (folder / "kernel/common/pyboost/op_register.h").open("a") as header:
        header.write('#include "mindspore/ops/op_def/auto_generate/gen_ops_primitive.h"\n')


@pytest.mark.usefixtures("source_tree")
def test_a_source_tree_as_the_runtime(workspace, package):
    workspace.write("checkout/mindspore/ops/infer/ops_func_impl/a.h", "#error The header of the tree wins.\n")
    here = package(
        OPS % ""
        + """
pyboost_cc_library(name = "lib", ops = [":ops"], backend = "cpu", runtime = "@mindspore//:runtime",
                   only = ["a"], bindings = True, shards = 0)""",
        **{f"{name}_op.yaml": op(name) for name in ("a", "b", "cast")},
    )
    assert set(compiles(workspace, f"{here}:lib")) == {
        *(f"{folder}/{name}.cc" for folder in ("common", "auto_generate", "ops") for name in ("a", "cast")),
        *(f"auto_generate/pyboost_{name}.cc" for name in ("functions", "native_grad_functions")),
        *(f"auto_generate/pyboost_grad_{name}.cc" for name in ("functions", "fallbacks")),
        "lib/op_register.cc",
    }
    message = workspace.run("build", "--keep_going", f"{here}:lib", check=False).stderr
    assert "The header of the tree wins." in message
    assert (
        "gen_ops_primitive.h: No such file" not in message and "primitives/b.h: No such file" not in message
    )


def test_templates_of_a_library_without_op_files_reach_its_deps(workspace, package):
    here = package(
        OPS % ""
        + """
op_library(name = "restyled", deps = [":ops"], templates = ["primitive.h.j2"])
pyboost_sources(name = "gen", ops = [":restyled"])""",
        **{"a_op.yaml": op("a"), "primitive.h.j2": "// Mine: {{ op.class_name }}\n"},
    )
    workspace.run("build", f"{here}:gen")
    (header,) = (workspace.root / "bazel-bin" / here[2:]).rglob("primitives/a.h")
    assert header.read_text() == "// Mine: A\n"


@pytest.mark.usefixtures("source_tree")
def test_a_source_trees_constants_are_initialised_in_one_object(workspace, package):
    library = 'pyboost_cc_library(name = "lib", ops = [":ops"], backend = "gpu", runtime = "%s")'
    here = package(OPS % "" + library % "@mindspore//:runtime", **{"b_op.yaml": op("b")})
    workspace.run("build", "--keep_going", f"{here}:lib", check=False)  # The stand-in has no graph backend.
    objects = workspace.root / "bazel-bin" / here[2:] / "_objs/lib"

    def kinds(pattern):
        symbols = subprocess.check_output(["nm", "--demangle", *objects.glob(pattern)], text=True)
        return re.findall(r" (\w) mindspore::prim::kPrimB$", symbols, re.MULTILINE)

    assert kinds("gpu/*/shard_*.o") == ["U"]
    assert kinds("pyboost_grad_functions*.o") in (["u"], ["V"])
