"""Keeps names from YAML clear of C++'s own, and of MindSpore's."""

from __future__ import annotations

import re
from collections.abc import Iterable

from opgen.cpp_globals import is_global_name, is_macro
from opgen.cpp_keywords import KEYWORDS

# What generated code refers to, unqualified, from the scopes that an op's class name is declared in.
_TAKEN_CLASS_NAMES = frozenset(
    """
    AbstractConverter AddressInfoPair BUFSIZ BaseTensor CSIGNAL Call ConvertNode2Value
    ConvertValueTupleToVector CreateOutputSimpleInfoForView DeviceContext EIO EOF GetCubeMathType GetValue
    HasKernel INFINITY InferOpOutput InferOutput MakeNode MsContext NAN NFDBITS NULL NativeFunc Op OpDef
    OpFactory OpRegister OpRunner ProfileMemoryInfo PyBoostCpuCustomKernel PyBoostCpuCustomKernelRegistrar
    PyBoostGpuCustomKernel PyBoostGpuCustomKernelRegistrar PyBoostUtils RunOpDeprecated RunOpInVm TypeId
    ValueConverter ValueTuple WCONTINUED WEOF WEXITED WNOHANG WNOWAIT WSTOPPED WUNTRACED kernel mindspore
    ops prim pyboost runtime std tensor
    """.split()  # noqa: SIM905
)
# Macros such as INT_MAX, EINVAL and L_tmpnam, pointer types, and names that are made from another class's.
_TAKEN_CLASS_SHAPE = re.compile(
    r"[A-Z][A-Z0-9]*_\w*|E[A-Z0-9]{2,}[A-Z]"
    r"|(AbstractBase|(Base)?Tensor|\w+Imm|Node|Op|Primitive|Scalar|Value(Tuple|SimpleInfo)?)Ptr(List)?"
    r"|[A-Z]\w*(FuncImpl|_Base)|Register[A-Z]\w*"
)

# What MindSpore 2.10's headers, with Python's and POSIX's, declare in the global scope besides.
_TAKEN_GLOBALS = frozenset(
    """
    abi adjtime allocfunc alphasort bfloat16 bfloat_to_float binaryfunc chmod closedir creat
    crossinterpdatafunc descrgetfunc descrsetfunc destructor digit dirent dirfd dl_find_object dladdr dladdr1
    dlclose dlerror dlinfo dlmopen dlopen dlsym dlvsym f_owner_ex fallocate fchmod fchmodat fcntl fdopendir
    file_handle float16 float8_e4m3fn float8_e5m2 flock fpclassify freefunc fstat fstatat futimens futimes
    futimesat getattrfunc getattrofunc getbufferproc getdirentries getiterfunc getitimer getter gettimeofday
    getumask half_to_float hashfunc hifloat8 initproc inquiry iovec is_optional isfinite isgreater
    isgreaterequal isinf isless islessequal islessgreater isnan isnormal isunordered iternextfunc itimerval
    lchmod lenfunc link_map lstat lutimes madvise max memfd_create min mincore mkdir mkdirat mkfifo mkfifoat
    mknod mknodat mlock mlock2 mlockall mmap mprotect mremap msync munlock munlockall munmap name_to_handle_at
    newfunc objobjargproc objobjproc open open_by_handle_at openat opendir pkey_alloc pkey_free pkey_get
    pkey_mprotect pkey_set printfunc process_madvise process_mrelease py readahead readdir releasebufferproc
    remap_file_pages reprfunc rewinddir richcmpfunc scandir scandirat sdigit seekdir sendfunc setattrfunc
    setattrofunc setentry setitimer setter settimeofday shm_open shm_unlink signbit splice ssizeargfunc
    ssizeobjargproc ssizessizeargfunc ssizessizeobjargproc stat statx statx_timestamp string stwodigits
    sync_file_range tee telldir ternaryfunc traverseproc twodigits umask unaryfunc utimensat utimes
    vectorcallfunc versionsort visitproc vmsplice wrapperbase wrapperfunc wrapperfunc_kwds
    """.split()  # noqa: SIM905
)

# Types, macros, constants, members and the implementation's own names look like these.
_RESERVED_SHAPE = re.compile(r"[A-Z_].*|k[A-Z].*|.*_t?")


def is_taken_class_name(name: str) -> bool:
    return _is_cpp_word(name) or name in _TAKEN_CLASS_NAMES or bool(_TAKEN_CLASS_SHAPE.fullmatch(name))


def is_taken_namespace(name: str) -> bool:
    return is_taken_class_name(name) or is_global_name(name) or name in _TAKEN_GLOBALS


def _is_cpp_word(name: str) -> bool:
    return name in KEYWORDS or is_macro(name)


class Scope:
    """Hands out the names of one C++ function's parameters and locals, each distinct and legal."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)

    def claim(self, wish: str) -> str:
        name = wish
        if _is_cpp_word(name) or name in self._taken or _RESERVED_SHAPE.fullmatch(name):
            name = f"arg_{wish.strip('_')}_in" if wish.endswith(("_", "_t")) else f"arg_{wish.lstrip('_')}"
        while name in self._taken:
            name += "2"
        self._taken.add(name)
        return name
