"""`opgen generate`, `check` and `dump` for MindSpore 2.10."""

from __future__ import annotations

import keyword

from absl import flags

from opgen.command import Run
from opgen.diagnostics import UsageError
from opgen.mindspore.cpp_names import is_taken_class_name
from opgen.mindspore.library import Library, define_aclnn_flag, dump_library, load_library
from opgen.mindspore.v2_10.op_files import op_files
from opgen.mindspore.v2_10.python_files import check_python_names, python_files
from opgen.targets import Target

TEMPLATES = "mindspore-2.10"


def define_module_flag(values: flags.FlagValues) -> None:
    text = "The name of the Python package, and of the C++ namespace of the kernels."
    flags.DEFINE_string("module", "custom_ops", text, values)


def module_name(run: Run) -> str:
    name: str = run.flags.module
    is_reserved = keyword.iskeyword(name) or is_taken_class_name(name) or name == "opgen"
    if is_reserved or not (name.isascii() and name.isidentifier()):
        raise UsageError(f"'{name}' cannot name both a Python package and a C++ namespace; choose another")
    return name


def _check(run: Run) -> Library:
    library = load_library(run, view_twins=False)
    check_python_names(library.ops, run.diagnostics)
    run.diagnostics.stop_on_errors()
    return library


def _generate(run: Run) -> dict[str, str]:
    module = module_name(run)
    library = _check(run)
    renderer = run.renderer(TEMPLATES)
    package = python_files(renderer, library.ops, library.docs)
    files = {f"python/{module}/{path}": text for path, text in package.items()}
    for op in library.ops:
        files |= op_files(renderer, op, module, library.aclnn)
    return files


TARGET = Target(
    check=_check,
    dump=lambda run: dump_library(_check(run)),
    generate=_generate,
    define_flags=(define_aclnn_flag, define_module_flag),
)
