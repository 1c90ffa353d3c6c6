"""Reads the docs that stand beside the ops."""

from __future__ import annotations

from opgen.diagnostics import Diagnostics, InputError, Source
from opgen.mindspore.model import Doc
from opgen.nodes import Node
from opgen.yaml_loader import load_yaml


def read_docs(source: Source, diagnostics: Diagnostics) -> list[Doc]:
    """No code depends on a doc, so whatever is wrong with one that is YAML is only a remark."""
    found = Diagnostics()
    root = load_yaml(source, found)
    docs = _docs(root, found) if root else []
    for diagnostic in found:
        diagnostics.adopt(diagnostic._replace(severity="warning"))
    return docs


def _docs(root: Node, diagnostics: Diagnostics) -> list[Doc]:
    docs = []
    try:
        for name, body in root.as_mapping("a doc file"):
            try:
                what = f"the doc of {name.describe()}"
                section = body.as_mapping(what)
                description = section.require("description", what, name).as_text("'description'")
                section.warn_of_unknown_keys(("description",), diagnostics)
                docs.append(Doc(name.text, description, name.location))
            except InputError as error:
                _ignore(error, diagnostics)
    except InputError as error:
        _ignore(error, diagnostics)
    return docs


def _ignore(error: InputError, diagnostics: Diagnostics) -> None:
    diagnostics.warn("malformed-doc", error.diagnostic.location, f"{error.diagnostic.message}; it is ignored")
