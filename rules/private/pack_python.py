"""Packs staging/ into the toolchain's python/ and site/, the same bytes on every machine.

Runs once, when the repository is fetched, under the interpreter that actions will use. Bazel does work for
each input of each action, so whatever can be zipped is.
"""

import hashlib
import py_compile
import shutil
import sys
import sysconfig
import zipfile
from collections.abc import Iterable
from pathlib import Path

_STAGING = Path("staging")
_UNUSED_PACKAGES = {
    *("asyncio", "ctypes", "curses", "email", "ensurepip", "http", "idlelib", "lib2to3", "multiprocessing"),
    *("pydoc_data", "site-packages", "sqlite3", "test", "tkinter", "turtledemo", "unittest", "venv"),
}
# These need nothing of the host but its C library.
_EXTENSION_MODULES = {
    *(
        "_bisect",
        "_blake2",
        "_contextvars",
        "_csv",
        "_datetime",
        "_heapq",
        "_json",
        "_md5",
        "_opcode",
        "_random",
    ),
    *("_sha1", "_sha2", "_sha256", "_sha3", "_struct", "binascii", "fcntl", "math", "mmap", "unicodedata"),
}


def _bytecode(source: Path, name: Path) -> bytes:
    """Hash-based and under a relative name, so it holds no time and no absolute path."""
    target = _STAGING / "module.pyc"
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile(str(source), str(target), str(name), doraise=True, invalidation_mode=mode)
    return target.read_bytes()


def _put(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def _zip(archive: Path, root: Path, sources: Iterable[Path]) -> None:
    archive.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(archive, "w") as packed:
        for source in sorted(sources):
            name = source.relative_to(root)
            packed.writestr(zipfile.ZipInfo(f"{name}c"), _bytecode(source, name))


def _pack_packages() -> None:
    root, site = _STAGING / "site", Path("site")
    pure = [source for name in ("absl", "flatbuffers", "jinja2") for source in (root / name).rglob("*.py")]
    _zip(site / "packages.zip", root, pure)
    # Python cannot load an extension module from a zip.
    for source in sorted([*root.glob("markupsafe/*"), *root.glob("yaml/*")]):
        name = source.relative_to(root)
        if source.suffix == ".py":
            _put(site / f"{name}c", _bytecode(source, name))
        elif source.suffix == ".so":
            _put(site / name, source.read_bytes())


def _pack_interpreter() -> None:
    major, minor = sys.version_info[:2]
    library = Path(sysconfig.get_path("stdlib"))
    Path("python/bin").mkdir(parents=True)
    shutil.copy(sys.executable, "python/bin/python3")
    for module in (library / "lib-dynload").iterdir():
        if module.name.partition(".")[0] in _EXTENSION_MODULES:
            _put(Path(f"python/lib/python{major}.{minor}/lib-dynload", module.name), module.read_bytes())
    tops = (top for top in library.iterdir() if top.name not in _UNUSED_PACKAGES and "config" not in top.name)
    sources = [source for top in tops for source in (top.rglob("*.py") if top.is_dir() else [top])]
    _zip(Path(f"python/lib/python{major}{minor}.zip"), library, (s for s in sources if s.suffix == ".py"))


def _fingerprint_interpreter() -> None:
    """The host's interpreter is no input of an action, so this file stands for it in the cache key."""
    interpreter = Path(sys.executable).resolve()
    digest = hashlib.sha256(interpreter.read_bytes()).hexdigest()
    _put(Path("python/FINGERPRINT"), f"{sys.version}\n{digest}\n".encode())
    print(interpreter)


if __name__ == "__main__":
    if sys.hexversion < 0x030A0000:
        sys.exit("rules_opgen needs Python 3.10 or later. Name one in OPGEN_PYTHON.")
    _pack_packages()
    if sys.argv[1] == "pinned":
        _pack_interpreter()
    else:
        _fingerprint_interpreter()
