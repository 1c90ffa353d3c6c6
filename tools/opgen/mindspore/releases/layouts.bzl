"""Where each release's generated files go, and which of them compile together.

Bazel loads this file and the generator executes it, so it keeps to what Starlark and Python share.

A path may have the fields {op}, {module} and {backend}, and a template the last. Bazel must declare every file before
it may read the op, so there a file that the op has no need of holds only a banner.
"""

def _file(path, template, needs = "nothing"):
    """`needs` is a `Need` of pyboost/op_files.py. It also picks the values that the template gets."""
    return dict(path = path, template = template, needs = needs)

def _shared(path):
    return _file(path, path.rpartition("/")[2] + ".j2")

def _layer(sources, headers, declarations = [], shared = []):
    """A kind of translation unit: the roles of each op's files in it, and of the shared headers that it sees."""
    return dict(sources = sources, headers = headers, declarations = declarations, shared = shared)

# An op's parts share a translation unit wherever MindSpore's CMake build puts them in the same library.
_OP_DEF = "mindspore/ops/op_def/auto_generate/"
_COMMON = "mindspore/ops/kernel/common/pyboost/auto_generate/"
_BACKEND = "mindspore/ops/kernel/{backend}/pyboost/auto_generate/"
_GRADIENTS = "mindspore/ccsrc/runtime/pynative/op_function/auto_generate/"
_BINDINGS = "mindspore/ccsrc/pipeline/pynative/op_function/auto_generate/"
_NATIVE = "mindspore/ccsrc/pipeline/pynative/grad/function/auto_generate/"
_PYTHON = "mindspore/python/mindspore/ops/auto_generate/"

_V2_4 = dict(
    templates = ["mindspore/common", "mindspore/2.4"],
    has_view_twins = True,  # A view op also has the OpDef `<Class>View`.
    actions = "mindspore.releases.v2_4.actions",  # The module of the actions that read all the ops of a target.
    op_files = dict(
        primitive = _file(_OP_DEF + "primitives/{op}.h", "primitive.h.j2"),
        definition = _file(_OP_DEF + "defs/{op}.cc", "op_def.cc.j2"),
        infer = _file("hooks/infer/ops_func_impl/{op}.h", "infer_hook.h.j2", "func_impl"),
        kernel_header = _file("mindspore/ops/{module}/{op}.h", "kernel.h.j2", "table"),
        header = _file(_COMMON + "{op}.h", "op.h.j2", "call"),
        source = _file(_COMMON + "{op}.cc", "op.cc.j2", "call"),
        binding = _file(_BINDINGS + "ops/{op}.cc", "binding.cc.j2", "call"),
        backend_header = _file(_BACKEND + "{op}.h", "backend.h.j2", "body"),
        backend_source = _file(_BACKEND + "{op}.cc", "{backend}.cc.j2", "body"),
        customize = _file("hooks/kernel/{backend}/pyboost/customize/{op}.h", "customize_hook.h.j2", "customize"),
        view = _file("hooks/view/{op}_strides_calc.h", "view_hook.h.j2", "view"),
    ),
    shared_files = dict(
        names = _shared(_OP_DEF + "gen_ops_name.h"),
        primitives = _shared(_OP_DEF + "gen_ops_primitive.h"),
        definitions = _shared(_OP_DEF + "gen_ops_def.h"),
        factory = _shared(_COMMON + "op_factory.h"),
        cpu_fallback = _shared(_COMMON + "shared/cpu_fallback.h"),
        gradient_registry = _shared(_GRADIENTS + "pyboost_grad_functions.cc"),
        gradient_fallbacks = _shared(_GRADIENTS + "pyboost_grad_fallbacks.cc"),
        bindings_header = _shared(_BINDINGS + "pyboost_functions.h"),
        bindings_source = _shared(_BINDINGS + "pyboost_functions.cc"),
        native_header = _shared(_NATIVE + "pyboost_native_grad_functions.h"),
        native_source = _shared(_NATIVE + "pyboost_native_grad_functions.cc"),
    ),
    python_files = dict(
        inner_primitives = _shared(_PYTHON + "pyboost_inner_prim.py"),
        extended_functions = _shared(_PYTHON + "gen_extend_func.py"),
    ),
    python_macros = ["primitive_class.py.j2"],

    # In a source tree each part goes to another library, so each has a register function in a file of its own.
    tree_registers = dict(
        definitions = _OP_DEF + "gen_ops_def.cc",
        gradients = _COMMON + "op_register.cc",
        classes = _BACKEND + "op_register.cc",
        header = _COMMON + "op_register.h",
    ),
    op_includes = ["mindspore/ops"],
    shared_includes = ["mindspore/ops", "mindspore/ccsrc"],
    layers = dict(
        common = _layer(["definition", "source"], ["header", "kernel_header"], ["infer"], ["factory"]),
        backend = _layer(["backend_source"], ["header", "primitive", "backend_header"], ["view", "customize"], ["cpu_fallback"]),
        bindings = _layer(["binding"], ["header", "primitive"], [], ["bindings_header", "native_header", "definitions"]),
    ),

    # What the caller of an op sees, and what a hook does.
    interface = ["header", "primitive", "backend_header"],
    shared_interface = ["definitions"],
    hook_headers = ["kernel_header"],
    hook_declarations = ["infer", "view", "customize"],
)

_V2_10 = dict(
    templates = ["mindspore/common", "mindspore/2.10"],
    has_view_twins = False,
    actions = "mindspore.releases.v2_10.actions",
    op_files = dict(
        definition = _file("src/{op}/op_def.cc", "op_def.cc.j2"),
        kernel_header = _file("include/{module}/{op}.h", "kernel.h.j2", "table"),
        header = _file("include/{module}/pyboost/{op}.h", "op_class.h.j2", "call"),
        backend_source = _file("src/{op}/{backend}.cc", "{backend}.cc.j2", "body"),
    ),
    shared_files = dict(cpu_fallback = _shared("include/opgen/generated/cpu_fallback.h")),
    python_files = dict(
        package = _file("python/{module}/__init__.py", "package.py.j2"),
        stubs = _file("python/{module}/__init__.pyi", "package.pyi.j2"),
    ),
    op_includes = ["include"],
    shared_includes = ["include"],
    layers = dict(
        common = _layer(["definition"], ["kernel_header"]),
        backend = _layer(["backend_source"], ["header"], [], ["cpu_fallback"]),
    ),
    interface = ["header"],
    shared_interface = [],
    hook_headers = ["kernel_header", "header"],
    hook_declarations = [],
)

# PyTorch takes the same op files, and needs only their tables.
_TORCH = dict(
    templates = ["mindspore/common", "torch"],
    has_view_twins = False,
    actions = "torch.actions",
    op_files = dict(
        definition = _file("src/{op}.cc", "torch_op.cc.j2"),
        kernel_header = _file("include/{module}/{op}.h", "kernel.h.j2", "table"),
    ),
    shared_files = {},
    python_files = dict(package = _file("python/{module}/__init__.py", "torch_package.py.j2")),
    op_includes = ["include"],
    shared_includes = [],
    layers = dict(common = _layer(["definition"], ["kernel_header"])),
    interface = [],
    shared_interface = [],
    hook_headers = ["kernel_header"],
    hook_declarations = [],
)

LAYOUTS = {"mindspore-2.4": _V2_4, "mindspore-2.10": _V2_10, "torch": _TORCH}

# Beside a library's shared files.
REGISTER_FILES = dict(register_header = _shared("op_register.h"), register_source = _shared("op_register.cc"))

# An include directory of its own, searched last, so that a hand-written header wins over a generated declaration.
HOOKS = "hooks"
