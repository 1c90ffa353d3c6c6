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
