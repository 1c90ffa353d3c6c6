"""Prints a C++ stub, which fails by name, for each function that a framework wants of CANN.

A framework binds its symbols as it loads, and MindSpore warns of each that it looks up in vain. The stubs are
weak, so the functions that the stand-in has take their place. Run it with the Python that has the framework,
and with `mindspore` or `torch_npu` as its argument.
"""

import importlib.util
import re
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

_USERS = (
    "libmindspore_ascend.so.2",
    "libmindspore_ops_ascend.so",
    "libmindspore_ascend_res_manager.so",
    "libd_collective.so",
    "libshmem.so",
)
_LINKED = re.compile(rb"_ZNK?2ge\w+|acl\w+|hal[A-Z]\w+|rt[A-Z]\w+|smem_\w+")
# No kernel is among them: MindSpore itself names one that it cannot find.
_LOOKED_UP = re.compile(rb"\0(acl(?:rt|mdl|prof|tdt|op|[A-Z])\w*)(?=\0)")
_DYNAMIC_SYMBOLS = 11


def undefined_symbols(elf: bytes) -> Iterator[bytes]:
    """Of a 64-bit, little-endian shared library."""
    table, count = struct.unpack_from("<Q12xH", elf, 0x28)
    sections = list(struct.iter_unpack("<4xI16xQQI20x", elf[table : table + 64 * count]))
    _, start, size, link = next(section for section in sections if section[0] == _DYNAMIC_SYMBOLS)
    names = sections[link][1]
    for name, section in struct.iter_unpack("<I2xH16x", elf[start : start + size]):
        if section == 0:
            yield elf[names + name : elf.index(0, names + name)]


def wanted_by_mindspore(plugins: Path) -> list[str]:
    names: set[bytes] = set()
    for user in _USERS:
        elf = next(plugins.rglob(user)).read_bytes()
        names.update(filter(_LINKED.fullmatch, undefined_symbols(elf)), _LOOKED_UP.findall(elf))
    return sorted(name.decode() for name in names)


def wanted_by_torch_npu(libraries: Path) -> list[str]:
    """It does without what it only looks up, or names that in its error."""
    names = {name for user in libraries.glob("*.so") for name in undefined_symbols(user.read_bytes())}
    return sorted(name.decode() for name in names if _LINKED.fullmatch(name) or name.startswith(b"Msprof"))


def main(framework: str) -> None:
    spec = importlib.util.find_spec(framework)
    if spec is None or spec.origin is None:
        sys.exit(f"{sys.executable} has no {framework}, which the stand-in for CANN runs under.")
    folder = Path(spec.origin).parent / "lib"
    names = (
        wanted_by_mindspore(folder / "plugin") if framework == "mindspore" else wanted_by_torch_npu(folder)
    )
    print('extern "C" {\nvoid OpgenNotModelled(const char *call);')
    for name in names:
        print(f'__attribute__((weak, visibility("default"))) void {name}() {{ OpgenNotModelled("{name}"); }}')
    print("}")


if __name__ == "__main__":
    main(sys.argv[1])
