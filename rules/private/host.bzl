"""Running the host's programs from repository rules."""

visibility("//...")

def execute(rctx, argv, environment = {}, timeout = 1800):
    """Runs a program and gives its output, or fails with what it said.

    Args:
      rctx: The repository context.
      argv: The program and its arguments.
      environment: Variables to add.
      timeout: In seconds.

    Returns:
      Standard output, stripped.
    """
    result = rctx.execute(argv, environment = environment, timeout = timeout)
    if result.return_code:
        fail("`%s` failed:\n%s%s" % (" ".join([str(word) for word in argv]), result.stdout, result.stderr))
    return result.stdout.strip()

def first_on_path(rctx, names):
    """Gives the path of the first of `names` that is on PATH, or None.

    Args:
      rctx: The repository context.
      names: Names of programs.

    Returns:
      A path, or None.
    """
    found = [rctx.which(name) for name in names if rctx.which(name)]
    return found[0] if found else None

def host_python(rctx):
    """Gives the Python that $OPGEN_PYTHON names, or else the one on PATH.

    Args:
      rctx: The repository context.

    Returns:
      The path of the interpreter.
    """
    named = rctx.getenv("OPGEN_PYTHON")
    if named and "/" in named:
        return rctx.path(named)
    python = first_on_path(rctx, [named] if named else ["python3", "python"])
    if not python:
        fail("rules_opgen needs Python 3.10 or later, with pip. Put it on PATH, or name it in OPGEN_PYTHON.")
    return python

def pip(rctx, arguments):
    """Runs the host's pip, so that its index settings and cache apply. Hashes fix what it may bring.

    Args:
      rctx: The repository context.
      arguments: A pip command, such as `download` or `install`, and its arguments.
    """
    common = ["--quiet", "--disable-pip-version-check", "--no-deps", "--only-binary=:all:", "--require-hashes"]
    execute(rctx, [host_python(rctx), "-m", "pip"] + arguments + common, {"PIP_REQUIRE_VIRTUALENV": "0", "PIP_USER": "0"})

def download_wheel(rctx, requirement, sha256s, pip_flags = []):
    """Downloads one pinned wheel into the repository, as `wheel.zip`.

    Args:
      rctx: The repository context.
      requirement: Such as `name==1.0`.
      sha256s: The digests of the wheels that may be used, one for each platform.
      pip_flags: More flags for `pip download`, such as `--python-version`.

    Returns:
      The path of the archive, for `rctx.extract`. Delete it afterwards.
    """
    rctx.report_progress("Downloading " + requirement)
    rctx.file("download/pin.txt", " ".join([requirement] + ["--hash=sha256:" + digest for digest in sha256s]))
    pip(rctx, ["download", "--dest=download/wheel", "--requirement=download/pin.txt"] + pip_flags)
    execute(rctx, ["mv", rctx.path("download/wheel").readdir()[0], "wheel.zip"])
    rctx.delete("download")
    return rctx.path("wheel.zip")
