"""The names that a kernel, its namespaces and a register function cannot have.

Authors write these in their own C++, so they cannot be renamed. Only what ExecuTorch's headers bring in is
refused, with macros by family: `MY_OPS::ADD` and `signal::fft` are fine.
"""

from __future__ import annotations

import errno
import re
from collections.abc import Sequence

from opgen.cpp_globals import is_global_name, is_macro
from opgen.cpp_keywords import KEYWORDS

_BUILT_IN_WORDS = ("char8_t", "char16_t", "char32_t", "wchar_t", "typeof", "_Bool", "_Complex", "_Pragma")
_MACROS_IN_CAPITALS = re.compile(
    # ExecuTorch's own.
    r"_*(ET|EXECUTORCH|C10|TORCH|CUDA_KERNEL|SYCL_KERNEL|HIDDEN_NAMESPACE|MEM_PROFILE|PROF_NAME)_[A-Z0-9]\w*"
    r"|MAX_(MEM_)?PROFILE_\w+|HAS_DEMANGLE|\w+_WIN_CUDA|NDEBUG"
    # The C library's.
    r"|(ADJ|CLOCK|CLONE|EXIT|FD|FP|LC|M|MATH|MOD|PTHREAD|SCHED|SEEK|STA|TIMER?)_[A-Z0-9_]+(f\w*|l)?"
    r"|CPU_(ALLOC|AND|CLR|COUNT|EQUAL|FREE|ISSET|OR|SET|XOR|ZERO)(_S|_?SIZE)?"
    r"|(U?INT\w*|U?LL?ONG|LONG|U?SHRT|[SUW]?CHAR|WINT|SIZE|PTRDIFF|SIG_ATOMIC|FLT|L?DBL)_(MIN|MAX|WIDTH|C)"
    r"|(FILENAME|FOPEN|RAND|TMP)_MAX|(BIG|LITTLE|PDP)_ENDIAN|BYTE_ORDER|CHAR_BIT|HUGE_VAL\w*|SNANF?\d*[LX]?"
    r"|(PRI|SCN)[diouxX][A-Z0-9]+|[LP]_(ctermid|cuserid|tmpnam|tmpdir)|W(IF[A-Z]+|EXITSTATUS|STOPSIG|TERMSIG)"
    r"|BUFSIZ|CSIGNAL|W?EOF|INFINITY|MAXFLOAT|NAN|NFDBITS|NULL|W(CONTINUED|EXITED|NOHANG|NOWAIT|STOPPED)"
    r"|WUNTRACED|CLOCKS_PER_SEC|MB_(CUR|LEN)_MAX|RENAME_(EXCHANGE|NOREPLACE|WHITEOUT)|__\w+__"
)
_ERROR_NUMBERS = {*(name for name in dir(errno) if name.startswith("E")), "EHWPOISON"}
# These take arguments, so a namespace may have such a name.
_FUNCTION_MACROS = re.compile(
    r"alloca|assert(_perror)?|(be|le)(16|32|64)toh|hto(be|le)(16|32|64)|issubnormal|offsetof|strn?dupa"
    r"|pthread_cleanup_\w+|va_(arg|copy|end|start)"
)

# From POSIX headers that ExecuTorch's do not include.
_FREE_GLOBALS = (
    *("access", "alarm", "close", "crypt", "daemon", "dup", "fork", "kill", "link", "nice", "pause", "pipe"),
    *("raise", "read", "signal", "sleep", "sync", "truncate", "unlink", "write"),
)
_EXECUTORCH_GLOBALS = re.compile(
    r"et_pal_\w+|pal_\w+_method|exec_aten|k(Debug|Info|Error|Fatal|Unknown)|_to(lower|upper)|opgen_part"
    r"|should_include_kernel_dtype"
)
_GLOBAL_NAMESPACES = ("at", "c10", "executorch", "opgen", "std", "torch")

# Kernels do live below torch::executor. These are the types there that generated code depends on.
_EXECUTORCH_SCOPES = ("c10", "executorch::aten", "executorch::runtime", "torch::executor")
_EXECUTORCH_TYPES = (
    *("ArrayRef", "Device", "Error", "EValue", "Half", "Kernel", "KernelRuntimeContext", "Layout"),
    *("MemoryFormat", "Scalar", "ScalarType", "Span", "Tensor", "TensorList"),
)


def taken_by(scope: Sequence[str], name: str, is_function: bool) -> str | None:
    """What keeps `name` from being declared in the namespace `scope`, as the start of a noun phrase."""
    if name in KEYWORDS or name in _BUILT_IN_WORDS:
        return "the C++ keyword"
    if is_macro(name) or name in _ERROR_NUMBERS or _is_macro_in_capitals(name):
        return "the macro"
    if is_function and _FUNCTION_MACROS.fullmatch(name):
        return "the macro"
    if not scope:
        return _taken_globally(name, is_function)
    if list(scope) == ["std"] and not is_function:
        return "the standard library's name"
    return (
        "ExecuTorch's type" if name in _EXECUTORCH_TYPES and "::".join(scope) in _EXECUTORCH_SCOPES else None
    )


def _is_macro_in_capitals(name: str) -> bool:
    """No macro of those families ends as authors' names do."""
    return bool(_MACROS_IN_CAPITALS.fullmatch(name)) and not name.endswith(
        ("_OP", "_OPS", "_OUT", "_KERNELS")
    )


def _taken_globally(name: str, is_function: bool) -> str | None:
    if is_global_name(name) and name not in _FREE_GLOBALS:
        return "the C library's global name"
    if _EXECUTORCH_GLOBALS.fullmatch(name):
        return "ExecuTorch's global name"
    return "the namespace" if is_function and name in _GLOBAL_NAMESPACES else None
