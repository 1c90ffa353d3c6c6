"""What the rules provide, declare and refuse."""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//rules:defs.bzl", "OpInfo", "opgen_toolchain", "paddle_cc_library", "pyboost_cc_library", "pyboost_hook", "pyboost_sources")
load(":analysis_test.bzl", "analysis_test", "compiles", "failure_test", "having", "names")

def _flag(name):
    return str(Label("//rules:" + name))

def _op_info(target, actions):
    info = target[OpInfo]
    return [
        (names(info.srcs), ["pair.yaml"]),
        (names(info.docs), ["pair_doc.yaml"]),
        (info.ops.keys(), ["b", "c"]),
        (names(info.transitive_srcs), ["a_op.yaml", "pair.yaml"]),
        (having("OpgenGenerate", actions), []),
        (sorted([file.owner.name for file in target[OutputGroupInfo]._validation.to_list()]), ["base", "ops"]),
    ]

def _headers(target):
    """Those that each op has, by the last folders of their paths."""
    paths = [file.path.split("/") for file in target[CcInfo].compilation_context.headers.to_list()]
    return sorted([path[-4] + "/" + path[-1] for path in paths if path[-3:-1] == ["pyboost", "auto_generate"]])

def _library(target, actions):
    libraries = [(input.owner, library.alwayslink) for input in target[CcInfo].linking_context.linker_inputs.to_list() for library in input.libraries]
    return [
        (sorted(compiles(actions)), ["cpu/a", "cpu/b", "cpu/c", "cpu/op_register"]),
        (_headers(target), [folder + "/" + op + ".h" for folder in ("common", "cpu") for op in ("a", "b", "c")]),
        (libraries[:2], [(target.label, True), (target.label, False)]),
        ("b.cc" in names(target[OutputGroupInfo].generated_sources), True),
    ]

def _only(target, actions):
    return [
        (_headers(target), ["common/a.h", "common/b.h", "gpu/a.h", "gpu/b.h"]),
        ([name for name in sorted(compiles(actions)) if name.startswith("gpu/")], ["gpu/a", "gpu/b"]),
    ]

def _units_are(expected):
    return lambda _, actions: [(sorted([name.partition("/")[2] for name in compiles(actions) if not name.startswith("sharded/")]), expected)]

def _units_below(folder, expected):
    def check(_target, actions):
        return [(sorted([name.partition("/")[2] for name, action in compiles(actions).items() if folder in action.outputs.to_list()[0].path]), expected)]

    return check

def _sources(target, actions):
    groups = target[OutputGroupInfo]
    return [
        (names(groups.python), ["gen_extend_func.py", "pyboost_inner_prim.py"]),
        (names(groups.hook_headers), ["a.h", "a.h", "a_strides_calc.h"]),
        ([name for name in names(target[DefaultInfo].files) if name.startswith("b.")], []),
        (having("CppCompile", actions), []),
    ]

def _definitions_come_from(expected):
    def check(target, _actions):
        files = target[OutputGroupInfo].op_defs.to_list()
        return [([file.owner.name for file in files if file.basename == "a.cc"], [expected])]

    return check

def _standard_is(expected):
    return lambda _, actions: [([flag for flag in compiles(actions)["cpu/a"].argv if flag.startswith("-std=")][-1], expected)]

def _precompiled_for(expected):
    def check(_target, actions):
        units = compiles(actions)
        return [([name for name in sorted(units) if any([".precompiled.h." in input for input in names(units[name].inputs)])], expected)]

    return check

def _heavy_runtime(_target, actions):
    made = {action.outputs.to_list()[0].basename.rpartition(".precompiled")[0]: action for action in having("OpgenPrecompile", actions)}
    own = ["-DMINE", "-DSHARED", "-O2"]
    return [
        (sorted(made), ["cpu", "cpu.pic"]),
        ([flag for flag in own if flag in made["cpu"].argv], own),
        (["-fPIC" in made[name].argv for name in sorted(made)], [False, True]),
    ] + [
        ([name for name in names(action.inputs) if name.endswith(".precompiled.h")], ["cpu.pic.precompiled.h" if "-fPIC" in action.argv else "cpu.precompiled.h"])
        for action in having("CppCompile", actions)
        if "/cpu/" in action.outputs.to_list()[0].path
    ]

def _executorch(target, actions):
    return [
        (sorted(compiles(actions)), ["executorch/kernels", "parts/one", "parts/two"]),
        (names(target[CcInfo].compilation_context.headers), ["kernels.h", "one.h", "two.h"]),
        ([library.alwayslink for library in target[CcInfo].linking_context.linker_inputs.to_list()[0].libraries], [True]),
    ]

def _paddle(target, actions):
    return [
        (sorted(compiles(actions)), ["paddle/methods_0", "paddle/methods_1"]),
        (names(target[CcInfo].compilation_context.headers), ["members.h"]),
    ]

def _fused_kernel(target, _actions):
    return [(names(target[DefaultInfo].files), ["meta.json"]), (names(target[CcInfo].compilation_context.headers), ["launch.h"])]

def _reference(target, _actions):
    return [(names(target[DefaultInfo].files), ["reference.md"])]

# buildifier: disable=unnamed-macro
def checks():
    """Declares the tests of the targets in BUILD.bazel."""
    analysis_test("op_info_test", ":ops", _op_info)
    analysis_test("library_test", ":cpu", _library)
    analysis_test("only_test", ":only_b", _only)
    analysis_test("sources_test", ":sources", _sources)
    analysis_test("executorch_test", ":executorch", _executorch)
    analysis_test("paddle_test", ":paddle", _paddle)
    analysis_test("fused_kernel_test", ":fused_kernel", _fused_kernel)
    analysis_test("reference_test", ":reference", _reference)

    analysis_test("shards_test", ":sharded", _units_are(["shard_0"]))
    analysis_test("few_ops_have_own_units_test", ":some_of_many", _units_below("_objs/some_of_many/common/", sorted(["op%d" % n for n in range(32)])))
    analysis_test("many_ops_share_units_test", ":many", _units_below("_objs/many/common/", ["op0"] + ["shard_%d" % n for n in range(8)]))
    analysis_test("no_shards_test", ":sharded", _units_are(["a"]), {_flag("sharding"): False})

    analysis_test("generated_once_test", ":sources", _definitions_come_from("base"))
    analysis_test("templates_reach_deps_test", ":restyled_sources", _definitions_come_from("restyled"))

    for name, given, expected in [("old", "c++14", "c++17"), ("gnu", "gnu++11", "gnu++17"), ("new", "c++20", "c++20"), ("draft", "gnu++2b", "gnu++2b")]:
        analysis_test(name + "_standard_test", ":cpu", _standard_is("-std=" + expected), {"//command_line_option:cxxopt": ["-std=" + given]})

    on = {_flag("precompiled_headers"): True, "//command_line_option:features": ["gcc_precompiled_headers"]}
    analysis_test("precompiled_test", ":cpu", _precompiled_for(["cpu/a", "cpu/b", "cpu/c"]), on)
    analysis_test("precompiled_off_test", ":cpu", _precompiled_for([]), on | {_flag("precompiled_headers"): False})
    analysis_test("precompiled_needs_equal_flags_test", ":only_b", _precompiled_for([]), on)
    analysis_test("precompiled_must_come_first_test", ":cpu", _precompiled_for([]), on | {"//command_line_option:copt": ["-include", "first.h"]})
    analysis_test("heavy_runtime_test", ":heavy", _heavy_runtime, on | {"//command_line_option:compilation_mode": "opt"})

    failure_test("unknown_op_test", pyboost_sources, "`only` names the op 'B', which is not in `ops`. Similar: b", ops = [":ops"], only = ["B"])
    failure_test("unknown_backend_test", pyboost_sources, "unknown backend 'npu'; the backends are ascend, cpu, gpu", ops = [":ops"], backends = ["npu"])
    failure_test("unknown_release_test", pyboost_hook, "unknown release '2.4'", op = "a", releases = ["2.4"])
    failure_test("stray_hook_test", pyboost_sources, ":stray names the op 'z'", ops = [":with_stray_hook"])
    failure_test("unknown_template_test", pyboost_sources, "there is no template 'opp.h.j2'", ops = [":with_unknown_template"])
    failure_test("bindings_test", pyboost_cc_library, "need a `mindspore_source_tree`", ops = [":ops"], bindings = True)
    failure_test("paddle_shards_test", paddle_cc_library, "must be at least 1", srcs = ["one.yaml"], runtime = ":nothing", shards = 0)
    failure_test("no_interpreter_test", opgen_toolchain, "set exactly one of", packages = ["packages.zip"])
    failure_test("no_packages_test", opgen_toolchain, "must hold the files of PyYAML", interpreter_path = "/python", packages = ["one.yaml"])
