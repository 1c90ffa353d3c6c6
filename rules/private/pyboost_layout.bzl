"""The files that the generator writes for MindSpore 2.4. tools/opgen/mindspore/v2_4/layout.py has the same paths."""

visibility("//...")

BACKENDS = ["ascend", "cpu", "gpu"]

_OP_DEF = "mindspore/ops/op_def/auto_generate/"
_COMMON = "mindspore/ops/kernel/common/pyboost/auto_generate/"
_GRADIENTS = "mindspore/ccsrc/runtime/pynative/op_function/auto_generate/"
_BINDINGS = "mindspore/ccsrc/pipeline/pynative/op_function/auto_generate/"
_NATIVE = "mindspore/ccsrc/pipeline/pynative/grad/function/auto_generate/"

OP_FILES = dict(
    primitive = _OP_DEF + "primitives/%s.h",
    definition = _OP_DEF + "defs/%s.cc",
    header = _COMMON + "%s.h",
    source = _COMMON + "%s.cc",
    binding = _BINDINGS + "ops/%s.cc",
    infer = "hooks/infer/ops_func_impl/%s.h",
    view = "hooks/view/%s_strides_calc.h",
)

BACKEND_FILES = {
    backend: dict(
        header = "mindspore/ops/kernel/" + backend + "/pyboost/auto_generate/%s.h",
        source = "mindspore/ops/kernel/" + backend + "/pyboost/auto_generate/%s.cc",
        customize = "hooks/kernel/" + backend + "/pyboost/customize/%s.h",
    )
    for backend in BACKENDS
}

AGGREGATE_FILES = dict(
    register_header = "op_register.h",
    register_source = "op_register.cc",
    names = _OP_DEF + "gen_ops_name.h",
    primitives = _OP_DEF + "gen_ops_primitive.h",
    definitions = _OP_DEF + "gen_ops_def.h",
    factory = _COMMON + "op_factory.h",
    gradient_registry = _GRADIENTS + "pyboost_grad_functions.cc",
    gradient_fallbacks = _GRADIENTS + "pyboost_grad_fallbacks.cc",
    bindings_header = _BINDINGS + "pyboost_functions.h",
    bindings_source = _BINDINGS + "pyboost_functions.cc",
    native_header = _NATIVE + "pyboost_native_grad_functions.h",
    native_source = _NATIVE + "pyboost_native_grad_functions.cc",
)

PYTHON_FILES = ["pyboost_inner_prim.py", "gen_extend_func.py"]

# No op's own action reads these.
AGGREGATE_TEMPLATES = [path.rpartition("/")[2] + ".j2" for path in AGGREGATE_FILES.values() + PYTHON_FILES]
