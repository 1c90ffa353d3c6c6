"""Reads the files that stand beside the ops: docs, and the table of Ascend kernels."""

from __future__ import annotations

from typing import NamedTuple

from opgen.diagnostics import Diagnostics, InputError, Location, Source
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


class AclnnEntry(NamedTuple):
    """The Ascend kernel of a class that does not use `aclnn<Class>`."""

    class_name: str
    kernel: str
    location: Location


def read_aclnn_entries(source: Source, diagnostics: Diagnostics) -> list[AclnnEntry]:
    root = load_yaml(source, diagnostics)
    entries = []
    for name, kernel in root.as_mapping("the aclnn table") if root else ():
        with diagnostics.recover():
            entries.append(AclnnEntry(name.text, values.identifier(kernel, "an aclnn kernel"), name.location))
    return entries


def read_aclnn_table(source: Source, diagnostics: Diagnostics) -> dict[str, str]:
    """Kernels by class."""
    return {entry.class_name: entry.kernel for entry in read_aclnn_entries(source, diagnostics)}
