"""The default toolchain's interpreter and packages, in a repository that holds no absolute path."""

load(":host.bzl", "execute", "first_on_path", "host_python", "pip")

visibility("//...")

# conda-forge packages by (os, arch). Other hosts use their own Python, fingerprinted.
_PINNED = {
    ("linux", "amd64"): struct(
        version = "3.12",
        wheel_platform = "manylinux2014_x86_64",
        package = "python=3.12.15=h5f976f7_2_cpython",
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
    for label in [rctx.attr._pack, rctx.attr._requirements]:
        rctx.watch(label)
    pack = rctx.path(rctx.attr._pack)
    install = ["install", "--no-compile", "--target=staging/site", "-r", rctx.path(rctx.attr._requirements)]

    pin = None if rctx.getenv("OPGEN_PYTHON") else _PINNED.get((rctx.os.name, rctx.os.arch))
    if pin and _unpack_pinned(rctx, pin):
        pip(rctx, install + ["--platform=" + pin.wheel_platform, "--python-version=" + pin.version])
        execute(rctx, ["staging/python/bin/python" + pin.version, "-SB", pack, "pinned"], {"PYTHONHASHSEED": "0"})
        interpreter = 'interpreter = "python/bin/python3"'
    else:
        pip(rctx, install)
        path = execute(rctx, [host_python(rctx), "-SB", pack, "host"], {"PYTHONHASHSEED": "0"})
        rctx.watch(path)
        interpreter = "interpreter_path = %r" % path
    rctx.delete("staging")
    rctx.file("BUILD.bazel", _BUILD.format(rule = Label(":toolchain.bzl"), interpreter = interpreter))

def _unpack_pinned(rctx, pin):
    """Unpacks the raw package, because installing it would write this folder's path into the binary."""
    conda = first_on_path(rctx, ["micromamba", "mamba", "conda"])
    if not conda:
        return False
    rctx.report_progress("Downloading " + pin.package)
    create = [conda, "create", "-qy", "--override-channels", "-c", "conda-forge", "--no-deps", "--download-only"]
    packages = rctx.path("staging/packages")
    result = rctx.execute(create + ["-p", rctx.path("staging/env"), pin.package], environment = {"CONDA_PKGS_DIRS": str(packages)})
    name = pin.package.replace("=", "-")
    archives = rctx.execute(["find", packages, "-name", name + ".conda"]).stdout.splitlines()
    if result.return_code or not archives:
        # buildifier: disable=print
        print("%s is not to be had, so rules_opgen uses the host's Python:\n%s" % (pin.package, result.stderr))
        return False

    # The download checks the digest; the name ends in .zip so that Bazel knows the format.
    rctx.download("file://" + archives[0], "staging/package.zip", sha256 = pin.sha256)
    rctx.extract("staging/package.zip", "staging/package")
    rctx.extract("staging/package/pkg-%s.tar.zst" % name, "staging/python")
    return rctx.execute(["staging/python/bin/python" + pin.version, "-SBc", ""]).return_code == 0

python_repository = repository_rule(
    _python_repository_impl,
    attrs = {
        "_pack": attr.label(default = ":pack_python.py"),
        "_requirements": attr.label(default = ":requirements.txt"),
    },
)
