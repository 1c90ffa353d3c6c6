"""Reads the files that stand beside the ops: docs, and the table of Ascend kernels."""

from __future__ import annotations

from opgen.diagnostics import Diagnostics, InputError, Source
from opgen.mindspore import values
from opgen.mindspore.model import Doc
from opgen.yaml_loader import load_yaml


def read_docs(source: Source, diagnostics: Diagnostics) -> list[Doc]:
    """No C++ depends on a doc, so one of the wrong shape is only a warning."""
    root = load_yaml(source, diagnostics)
    docs = []
    try:
        for name, body in root.as_mapping("a doc file") if root else ():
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


def read_aclnn_table(source: Source, diagnostics: Diagnostics) -> dict[str, str]:
    """The Ascend kernel of each class that does not use `aclnn<Class>`."""
    root = load_yaml(source, diagnostics)
    table = {}
    for name, kernel in root.as_mapping("the aclnn table") if root else ():
        with diagnostics.recover():
            table[name.text] = values.identifier(kernel, "an aclnn kernel")
    return table
