"""What must hold between ops. It needs only their identities, which Bazel passes on as JSON."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from opgen.diagnostics import Diagnostics, Location, Note, Vocabulary, quoted
from opgen.mindspore.model import BACKENDS, Backend, Op


class Identity(NamedTuple):
    """`definition` is anything that is equal for equal ops."""

    name: str
    class_name: str
    has_view_twin: bool
    has_dispatch: bool
    launches_aclnn: bool
    prefixes: list[str]
    python_function: str | None
    definition: object
    location: Location

    def to_json(self) -> list[object]:
        return [*self[:-2], fingerprint(self.definition), self.location.pack()]

    @staticmethod
    def from_json(row: list[Any]) -> Identity:
        return Identity._make([*row[:-1], Location.unpack(row[-1])])


def identity(op: Op) -> Identity:
    callable_from_python = op.has_function and op.dispatch is not None and op.dispatch.enabled
    function = op.function_name if callable_from_python else None
    prefixes = [prefix for _, prefix in op.dispatch.prefixes] if op.dispatch else []
    has_dispatch = op.dispatch is not None
    return Identity(
        op.name,
        op.class_name,
        op.is_view,
        has_dispatch,
        _launches_aclnn(op),
        prefixes,
        function,
        op,
        op.location,
    )


def _launches_aclnn(op: Op) -> bool:
    if op.dispatch is None or op.is_view:
        return False
    return Backend.ASCEND not in op.dispatch.unimplemented and not op.dispatch.prefix(Backend.ASCEND)


def fingerprint(value: object) -> str:
    """Equal for values of the model that say the same thing."""
    return hashlib.sha256(repr(_without_places(value)).encode()).hexdigest()[:16]


def _without_places(value: object) -> object:
    fields = getattr(value, "__dataclass_fields__", None)
    if fields is not None:
        return [_without_places(getattr(value, name)) for name in fields if name != "location"]
    return [_without_places(item) for item in value] if type(value) is tuple else value


def check_clashes(identities: Iterable[Identity], diagnostics: Diagnostics, view_twins: bool) -> None:
    """With `view_twins`, a view op also takes the name `<Class>View`."""
    files: dict[str, Identity] = {}
    claims: dict[tuple[str, str], Identity] = {}
    for op in identities:
        first = files.setdefault(op.name.lower(), op)
        if first is not op:
            _report_same_file(first, op, diagnostics)
            continue
        names = [("class", op.class_name)]
        if view_twins and op.has_view_twin:
            names.append(("class", f"{op.class_name}View"))
        if op.has_dispatch:
            names += [("class", op.class_name + device) for device in BACKENDS.values()]
        if op.python_function is not None:
            names.append(("function", op.python_function))
        for kind, name in names:
            owner = claims.setdefault((kind, name), op)
            if owner is not op:
                message = f"ops '{op.name}' and '{owner.name}' both have the {kind} '{name}'"
                if view_twins and name.endswith("View") and (op.has_view_twin or owner.has_view_twin):
                    message += "; for ops of a release after 2.4, use the target mindspore-2.10"
                diagnostics.error(op.location, message, Note(owner.location, f"'{owner.name}' is here"))
                if name == op.class_name:
                    break  # The classes that are named after it would only say the same again.
    for op in files.values():
        for function in {f"{prefix}Customize" for prefix in op.prefixes}:
            if owner_of_class := claims.get(("class", function)):
                message = f"the function '{function}' would hide the class of op '{owner_of_class.name}'"
                diagnostics.error(op.location, message, Note(owner_of_class.location, "that op is here"))


def _report_same_file(first: Identity, second: Identity, diagnostics: Diagnostics) -> None:
    other = Note(first.location, "the other is here")
    if first.name != second.name:
        message = f"ops '{second.name}' and '{first.name}' differ only in case, so their files would collide"
        diagnostics.error(second.location, message, other)
    elif first.definition == second.definition:
        diagnostics.warn("duplicate-op", second.location, f"op '{second.name}' is defined twice", other)
    else:
        diagnostics.error(second.location, f"op '{second.name}' is defined twice, differently", other)


def check_docs(
    docs: Iterable[tuple[str, str, Location]], op_names: Collection[str], diagnostics: Diagnostics
) -> None:
    """A doc is its op's name, its text or a fingerprint of that, and its place."""
    vocabulary = Vocabulary(op_names)
    firsts: dict[str, tuple[str, Location]] = {}
    for name, text, location in docs:
        if name in firsts:
            if firsts[name][0] != text:
                message = f"{quoted(name)} has a different doc already, so this one is ignored"
                other = Note(firsts[name][1], "that doc is here")
                diagnostics.warn("unused-entry", location, message, other, is_slip=False)
            continue
        firsts[name] = text, location
        if name not in op_names and not diagnostics.allows("orphan-doc", location):
            message = f"there is no op {quoted(name)} for this doc{vocabulary.did_you_mean(name)}"
            diagnostics.warn("orphan-doc", location, message)
