"""Fetches pinned files: from Bazel's repository cache, else from the user's mirrors, else with a package manager.

What a package manager brings is passed through Bazel's downloader, which checks it and keeps it in the cache.
"""

load(":host.bzl", "execute", "host_python")

visibility("//...")

_DESCRIBE = """\
import platform, sys, sysconfig
system = "macosx" if sys.platform == "darwin" else "manylinux" if platform.libc_ver()[0] == "glibc" else "musllinux"
print("%d.%d" % sys.version_info[:2], system, platform.machine(), bool(sysconfig.get_config_var("Py_GIL_DISABLED")))
"""

def python_platform(version, system = "manylinux", machine = "x86_64"):
    """Says which wheels to take.

    Args:
      version: Of CPython, such as `3.11`.
      system: `manylinux`, `musllinux` or `macosx`.
      machine: As wheels name it.

    Returns:
      A struct for `fetch_wheels`.
    """
    return struct(version = version, system = system, machine = machine)

def host_python_platform(rctx):
    """Gives the `python_platform` of `host_python`.

    Args:
      rctx: The repository context.

    Returns:
      A struct for `fetch_wheels`.
    """
    version, system, machine, is_free_threaded = execute(rctx, [host_python(rctx), "-c", _DESCRIBE]).split(" ")
    if is_free_threaded == "True":
        fail("%s is a free-threaded Python, for which no wheel is pinned. Name another in OPGEN_PYTHON." % host_python(rctx))
    return python_platform(version, system, machine)

def has_mirrors(rctx):
    return bool(_mirrors(rctx))

def _mirrors(rctx):
    return [mirror.strip() for mirror in (rctx.getenv("OPGEN_MIRRORS") or "").split(",") if mirror.strip()]

def _urls(rctx, file):
    urls = []
    for mirror in _mirrors(rctx):
        pattern = mirror if "{file}" in mirror or "{sha256}" in mirror else mirror.rstrip("/") + "/{file}"
        project = file.name.partition("-")[0].replace("_", "-").lower()
        url = pattern.replace("{file}", file.name).replace("{project}", project).replace("{sha256}", file.sha256)
        if "://" not in url:
            fail("OPGEN_MIRRORS must hold URLs, such as https://host/folder or file:///folder, not %r." % mirror)
        urls.append(url)
    return urls

def _archive(file):
    return "downloads/%s.zip" % file.name  # Wheels and conda packages are zips, which Bazel tells by the name.

def download(rctx, file, brought = None):
    """Takes a file from the repository cache or a mirror.

    Args:
      rctx: The repository context.
      file: A struct of its `name` and `sha256`.
      brought: The path of a copy that a package manager has brought, to take in place of a mirror's.

    Returns:
      The path of a zip below `downloads`, or None if it is not to be had.
    """
    urls = ["file://" + str(brought).replace("%", "%25").replace(" ", "%20")] if brought else _urls(rctx, file)
    result = rctx.download(urls, _archive(file), sha256 = file.sha256, allow_fail = not brought)
    return rctx.path(_archive(file)) if result.success else None

def _read_pins(rctx, pins):
    wheels = []
    for line in rctx.read(pins).splitlines():
        if line and not line.startswith("#"):
            sha256, name = line.split("  ")
            parts = name.removesuffix(".whl").split("-")
            wheels.append(struct(
                sha256 = sha256,
                name = name,
                requirement = "==".join(parts[:2]),
                pythons = parts[-3].split("."),
                abi = parts[-2],
                platforms = parts[-1].split("."),
            ))
    return wheels

def _suits(wheel, python):
    tag = "cp" + python.version.replace(".", "")
    is_stable = wheel.abi == "abi3" and int(wheel.pythons[0].removeprefix("cp3")) <= int(tag.removeprefix("cp3"))
    is_native = any([name.startswith(python.system) and name.endswith(python.machine) for name in wheel.platforms])
    return (is_stable or tag in wheel.pythons or "py3" in wheel.pythons) and (is_native or wheel.platforms == ["any"])

def _choose(wheels, python):
    chosen = {wheel.requirement: None for wheel in wheels}
    for wheel in sorted(wheels, key = lambda wheel: wheel.platforms != ["any"]):  # The platform's own wins.
        if _suits(wheel, python):
            chosen[wheel.requirement] = wheel
    for requirement, wheel in chosen.items():
        if not wheel:
            fail("No wheel of {} is pinned for Python {} on {} {}.".format(requirement, python.version, python.system, python.machine))
    return chosen.values()

def _pip_download(rctx, wheels, python):
    """Runs the host's pip, so that its index settings apply."""
    rctx.file("downloads/pins.txt", "".join(["%s --hash=sha256:%s\n" % (wheel.requirement, wheel.sha256) for wheel in wheels]))
    platforms = {"--platform=" + name: True for wheel in wheels for name in wheel.platforms}
    execute(rctx, [host_python(rctx), "-m", "pip", "download"] + platforms.keys() + [
        "--python-version=" + python.version,
        "--requirement=downloads/pins.txt",
        "--dest=downloads/pip",
        "--require-hashes",
        "--only-binary=:all:",
        "--no-deps",
        "--quiet",
        "--disable-pip-version-check",
    ], {"PIP_REQUIRE_VIRTUALENV": "0"})

def fetch_wheels(rctx, pins, python):
    """Fetches one wheel of each package in a list.

    Args:
      rctx: The repository context.
      pins: The label of the list, which has the format of `sha256sum`.
      python: From `python_platform`.

    Returns:
      Paths for `rctx.extract`, in the list's order. Delete the folder `downloads` afterwards.
    """
    rctx.watch(pins)
    wheels = _choose(_read_pins(rctx, pins), python)
    missing = [wheel for wheel in wheels if not download(rctx, wheel)]
    if missing and has_mirrors(rctx):
        lines = ["{}  {}".format(wheel.sha256, " or ".join(_urls(rctx, wheel))) for wheel in missing]
        fail("OPGEN_MIRRORS has no file with these digests:\n" + "\n".join(lines))
    if missing:
        rctx.report_progress("Downloading " + ", ".join([wheel.requirement for wheel in missing]))
        _pip_download(rctx, missing, python)
        for wheel in missing:
            download(rctx, wheel, brought = rctx.path("downloads/pip/" + wheel.name))
    return [rctx.path(_archive(wheel)) for wheel in wheels]
