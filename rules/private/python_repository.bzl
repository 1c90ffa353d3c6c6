"""The default toolchain's interpreter and packages, in a repository that holds no absolute path."""

load(":fetching.bzl", "download", "fetch_wheels", "has_mirrors", "host_python_platform", "python_platform")
load(":host.bzl", "execute", "first_on_path", "host_python")

visibility("//...")

# conda-forge packages by (os, arch). Other hosts use their own Python, fingerprinted.
_PINNED = {
    ("linux", "amd64"): struct(
        platform = python_platform("3.12"),
        name = "python-3.12.15-h5f976f7_2_cpython.conda",
        sha256 = "f8a38c33f627c68e35d02cc5a11eff25eadb853791ac40bf9cc569315d25bc54",
    ),
}

_BUILD = """\
load("{rule}", "opgen_toolchain")

opgen_toolchain(
    name = "toolchain",
    {interpreter},
    files = glob(["python/**"]),
    packages = glob(["site/**"]),
    visibility = ["//visibility:public"],
)
"""

def _python_repository_impl(rctx):
    rctx.watch(rctx.attr._pack)
    pack = rctx.path(rctx.attr._pack)
    pin = None if rctx.getenv("OPGEN_PYTHON") else _PINNED.get((rctx.os.name, rctx.os.arch))
    pinned = _unpack_pinned(rctx, pin) if pin else None
    for wheel in fetch_wheels(rctx, rctx.attr._wheels, pin.platform if pinned else host_python_platform(rctx)):
        rctx.extract(wheel, "staging/site")
    if pinned:
        execute(rctx, [pinned, "-SB", pack, "pinned"], {"PYTHONHASHSEED": "0"})
        interpreter = 'interpreter = "python/bin/python3"'
    else:
        path = execute(rctx, [host_python(rctx), "-SB", pack, "host"], {"PYTHONHASHSEED": "0"})
        rctx.watch(path)
        interpreter = "interpreter_path = %r" % path
    rctx.delete("staging")
    rctx.delete("downloads")
    rctx.file("BUILD.bazel", _BUILD.format(rule = Label(":toolchain.bzl"), interpreter = interpreter))

def _unpack_pinned(rctx, pin):
    """Gives the interpreter, or None. Installing the package would write this folder's path into the binary."""
    archive = download(rctx, pin) or (None if has_mirrors(rctx) else _conda_download(rctx, pin))
    if not archive:
        return None
    rctx.extract(archive, "staging/package")
    rctx.extract("staging/package/pkg-%s.tar.zst" % pin.name.removesuffix(".conda"), "staging/python")
    interpreter = "staging/python/bin/python" + pin.platform.version
    return None if rctx.execute([interpreter, "-SBc", ""]).return_code else interpreter

def _conda_download(rctx, pin):
    conda = first_on_path(rctx, ["micromamba", "mamba", "conda"])
    if not conda:
        return None
    package = pin.name.removesuffix(".conda").replace("-", "=")
    rctx.report_progress("Downloading " + package)
    create = [conda, "create", "-qy", "--override-channels", "-c", "conda-forge", "--no-deps", "--download-only"]
    packages = rctx.path("staging/packages")
    result = rctx.execute(create + ["-p", rctx.path("staging/env"), package], environment = {"CONDA_PKGS_DIRS": str(packages)})
    archives = rctx.execute(["find", packages, "-name", pin.name]).stdout.splitlines()
    if result.return_code or not archives:
        # buildifier: disable=print
        print("%s is not to be had, so rules_opgen uses the host's Python:\n%s" % (package, result.stderr))
        return None
    return download(rctx, pin, brought = archives[0])

python_repository = repository_rule(
    _python_repository_impl,
    attrs = {
        "_pack": attr.label(default = ":pack_python.py"),
        "_wheels": attr.label(default = ":wheels.txt"),
    },
)
