"""Reads an entry of the aclnn table, such as `aclnnMix(b, a, y, double(times)) with strides`."""

from __future__ import annotations

import json
import re
from typing import NamedTuple

from opgen.diagnostics import did_you_mean
from opgen.mindspore.model import Word

INTEGER_TYPES = tuple(f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64))
ARRAY_TYPES = ("aclIntArray", "aclFloatArray", "aclBoolArray")
POINTER_TYPES = ("aclTensor", "aclTensorList", "aclScalar", *ARRAY_TYPES, "string")
TYPES = (*POINTER_TYPES, "aclDataType", "bool", *INTEGER_TYPES, "float", "double")

_TOKEN = re.compile(r"""\s*(?a:([A-Za-z_]\w*|-?\d[\w.]*(?:(?<=[eE])[-+]\d+)?|"[^"]*"|'[^']*'|\S|$))""")
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,18})(\.\d*)?([eE][-+]?\d{1,2})?")
_WORDS = {"true": True, "True": True, "false": False, "False": False}

Constant = bool | int | float | str | tuple[bool | int | float, ...]


class EntryError(Exception):
    def __init__(self, offset: int, message: str) -> None:
        super().__init__(message)
        self.offset = offset  # In the entry's text.


class Form(Word):
    NAME = "name"
    CONSTANT = "constant"
    FUNCTION = "function"


class Term(NamedTuple):
    form: Form
    offset: int
    name: str = ""  # Or the constant as it is written.
    constant: Constant = 0
    operands: tuple[Term, ...] = ()


class Item(NamedTuple):
    """What one parameter is passed."""

    term: Term
    otherwise: Term | None = None  # For None.
    type: str | None = None


class Syntax(NamedTuple):
    kernel: str
    items: tuple[Item, ...] | None  # None if it gives only the name.
    takes_strides: bool


def parse_entry(text: str) -> Syntax:
    return _Parser(text).entry()


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = _TOKEN.finditer(text)
        self._token, self._offset = "", 0
        self._advance()

    def entry(self) -> Syntax:
        kernel = self._name("the name of an aclnn kernel")
        items: list[Item] | None = None
        if self._take("("):
            items = []
            while self._continues(")", is_first=not items):
                items.append(self._item())
        takes_strides = self._take("with")
        if takes_strides:
            self._expect("strides")
        if self._token:
            raise self._unexpected(
                "the end of the entry" if items is not None else "'(' or the end of the entry"
            )
        return Syntax(kernel, None if items is None else tuple(items), takes_strides)

    def _item(self) -> Item:
        if self._token not in TYPES:
            return self._choice(self._term())
        offset, name = self._offset, self._advance()
        if not self._take("("):  # An argument may have a type's name.
            return self._choice(Term(Form.NAME, offset, name))
        item = self._choice(self._term())
        self._expect(")")
        return item._replace(type=name)

    def _choice(self, term: Term) -> Item:
        return Item(term, self._term() if self._take("or") else None)

    def _term(self) -> Term:
        offset = self._offset
        if self._take("["):
            items: list[bool | int | float] = []
            while self._continues("]", is_first=not items):
                items.append(self._scalar())
            return Term(Form.CONSTANT, offset, json.dumps(items), tuple(items))
        if len(self._token) > 1 and self._token[0] in "\"'":
            return Term(Form.CONSTANT, offset, self._token, self._advance()[1:-1])
        if self._token in _WORDS or not self._token.isidentifier():
            return Term(Form.CONSTANT, offset, self._token, self._scalar())
        name = self._name("a name")
        if not self._take("("):
            return Term(Form.NAME, offset, name)
        if not name[0].isupper():
            hint = did_you_mean(name, TYPES) or "; the name of a function of yours starts with a capital"
            raise EntryError(offset, f"'{name}' is no type that can stand here{hint}")
        operands: list[Term] = []
        while self._continues(")", is_first=not operands):
            operands.append(Term(Form.NAME, self._offset, self._name("an argument of the op")))
        return Term(Form.FUNCTION, offset, name, operands=tuple(operands))

    def _scalar(self) -> bool | int | float:
        if self._token in _WORDS:
            return _WORDS[self._advance()]
        number = _NUMBER.fullmatch(self._token)
        if not number:
            raise self._unexpected("a name or a constant")
        return float(self._advance()) if number.lastindex else int(self._advance())

    def _continues(self, end: str, is_first: bool) -> bool:
        """Whether a list has another item. It may end in a comma."""
        if not is_first and self._token != end and not self._take(","):
            raise self._unexpected(f"',' or '{end}'")
        return not self._take(end)

    def _name(self, what: str) -> str:
        if not (self._token.isascii() and self._token.isidentifier()):
            raise self._unexpected(what)
        return self._advance()

    def _expect(self, token: str) -> None:
        if not self._take(token):
            raise self._unexpected(f"'{token}'")

    def _take(self, token: str) -> bool:
        return self._token == token and bool(self._advance())

    def _advance(self) -> str:
        taken = self._token
        if match := next(self._tokens, None):
            self._token, self._offset = match[1], match.start(1)
        return taken

    def _unexpected(self, expected: str) -> EntryError:
        found = f"'{self._token[:40]}'" if self._token else "nothing"
        return EntryError(self._offset, f"expected {expected}, but found {found}")
