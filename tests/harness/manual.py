"""Reads the files and the commands that a page of the manual shows."""

import re

from harness.paths import ROOT


def files_in(page, **placeholders):
    """The code blocks that follow a line with just a file's name, with each `<placeholder>` filled in."""
    text = (ROOT / page).read_text(encoding="utf-8")
    for name, value in placeholders.items():
        text = text.replace(f'"<{name}>"', f'"{value}"')
    return dict(re.findall(r"^`([\w./]+)`\n\n```\w*\n(.*?)^```", text, re.DOTALL | re.MULTILINE))


def commands_in(page):
    """Each `$ command` of the `console` blocks, with the output that follows it."""
    text = (ROOT / page).read_text(encoding="utf-8")
    sessions = "".join(re.findall(r"^```console\n(.*?)^```", text, re.DOTALL | re.MULTILINE))
    return re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", sessions, re.MULTILINE)
