"""Picks the templates of one action, so that editing one reruns only the actions that can use it."""

load("//rules/private:actions.bzl", "add_templates")
load(":layout.bzl", "RELEASES")

visibility("//...")

_FOLDERS = {folder: None for release in RELEASES.values() for folder in release.templates}

TEMPLATE_SOURCES = {"_templates": attr.label_list(default = ["//templates:" + folder for folder in _FOLDERS])}

def _use_of(release, file):
    if file.basename in release.python_templates:
        return "python"
    return "shared" if file.basename in release.shared_templates else "op"

def templates_for(ctx, release, use, overrides):
    """Gives the templates of one use.

    Args:
      ctx: The context of a rule or aspect with TEMPLATE_SOURCES.
      release: From RELEASES.
      use: `op`, `shared` or `python`.
      overrides: The user's files; of two with one name, the later counts. One that is for another use or another
        release is left out.

    Returns:
      A struct of the depsets `built_in`, `overrides` and `all`.
    """
    known = {file.basename: None for file in ctx.files._templates}
    for file in overrides:
        if file.basename not in known:
            fail("there is no template '{}'; the templates are {}".format(file.basename, ", ".join(sorted(known))), attr = "templates")
    folders = tuple(["templates/" + folder for folder in release.templates])
    built_in = {file.basename: file for file in ctx.files._templates if file.dirname.endswith(folders) and _use_of(release, file) == use}
    chosen = {file.basename: file for file in overrides if file.basename in built_in}.values()
    return struct(built_in = depset(built_in.values()), overrides = depset(chosen), all = depset(built_in.values() + chosen))

def name_templates(args, templates):
    """Passes templates to an action, which must have `templates.all` among its inputs.

    Args:
      args: From `opgen_args`.
      templates: From `templates_for`.
    """
    add_templates(args, templates.built_in, templates.overrides)
