"""The action that packs an extension into a wheel. See rules/private/extension/wheel.bzl."""

from __future__ import annotations

import base64
import csv
import hashlib
import io
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence

from absl import flags

from opgen.command import PRIVATE, Command, Run
from opgen.diagnostics import UsageError

# PEP 440's normal form, which is the only one that a wheel's file name may have.
_VERSION = re.compile(
    r"(N!)?N(\.N)*((a|b|rc)N)?(\.postN)?(\.devN)?(\+[a-z\d]+(\.[a-z\d]+)*)?".replace("N", r"(0|[1-9]\d*)")
)

# PEP 508.
_NAME = r"[A-Za-z\d]([\w.-]*[A-Za-z\d])?"
_RELEASE = r"v?(\d+!)?\d+(\.\d+)*"
_PUBLIC = rf"{_RELEASE}([._-]?(a|b|c|rc|alpha|beta)\d*)?([._-]?post\d*)?([._-]?dev\d*)?"
_EQUAL = rf"[=!]=\s*({_RELEASE}\.\*|{_PUBLIC}(\+[a-z\d.]+)?)"
_SPECIFIER = rf"(===\s*[^\s;,)]+|{_EQUAL}|(~=(?=\s*\d+\.\d)|[<>]=?)\s*{_PUBLIC})"
_SPECIFIERS = rf"{_SPECIFIER}(\s*,\s*{_SPECIFIER})*"
_OPERAND = (
    r"""('[^']*'|"[^"]*"|os_name|extra|sys_platform|python_(full_)?version|implementation_(name|version)|"""
    r"platform_(release|system|version|machine|python_implementation))"
)
_COMPARISON = re.compile(rf"{_OPERAND}\s*([<>]=?|[=!~]=|===|\bin\b|\bnot\s+in\b)\s*{_OPERAND}")
_REQUIREMENT = re.compile(
    rf"{_NAME}\s*(\[\s*{_NAME}(\s*,\s*{_NAME})*\s*\])?\s*"
    rf"(@\s*\w[\w+]*://\S+(\s+|$)|{_SPECIFIERS}|\(\s*{_SPECIFIERS}\s*\))?\s*(;(?P<marker>.*))?",
    re.ASCII,
)


def _is_requirement(text: str) -> bool:
    match = _REQUIREMENT.fullmatch(" ".join(text.split()))
    if match is None or match["marker"] is None:
        return match is not None
    marker, count = _COMPARISON.sub("?", match["marker"]).replace(" ", ""), 1
    while count:  # A sound marker folds to one truth value.
        marker, count = re.subn(r"\(\?\)|\?(and|or)\?", "?", marker)
    return marker == "?"


def _headers(fields: Iterable[tuple[str, str]]) -> bytes:
    return "".join(f"{name}: {' '.join(value.split())}\n" for name, value in fields).encode()


def _record(files: Mapping[str, bytes], own_path: str) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for path, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        writer.writerow((path, f"sha256={digest}", len(content)))
    writer.writerow((own_path, "", ""))
    return text.getvalue().encode()


def wheel(package: str, version: str, tag: str, requires: Sequence[str], files: Mapping[str, bytes]) -> bytes:
    """`files` are by their path within the package. The result depends on nothing but the arguments."""
    if not _VERSION.fullmatch(version):
        raise UsageError(
            f"'{version}' cannot be the version of a wheel; write it like 1.0, 1.0rc1 or 1.0+cpu"
        )
    for requirement in requires:
        if not _is_requirement(requirement):
            raise UsageError(f"'{requirement}' cannot be a requirement of a wheel; write it like scipy>=1.10")
    project = re.sub("_+", "_", package.lower()).strip("_")  # pip takes no other underscores.
    if not project:
        raise UsageError(f"'{package}' cannot name a wheel, as it has no letter or digit")
    info = f"{project}-{version}.dist-info"
    python = ">=3.10" if tag.startswith("py3-") else f"=={tag[2]}.{tag.partition('-')[0][3:]}.*"
    metadata = {"Metadata-Version": "2.1", "Name": project, "Version": version, "Requires-Python": python}
    layout = {"Wheel-Version": "1.0", "Generator": "rules_opgen", "Root-Is-Purelib": "false", "Tag": tag}
    members = {f"{package}/{path}": files[path] for path in sorted(files)}
    members[f"{info}/METADATA"] = _headers([*metadata.items(), *(("Requires-Dist", it) for it in requires)])
    members[f"{info}/WHEEL"] = _headers(layout.items())
    members[f"{info}/RECORD"] = _record(members, f"{info}/RECORD")

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in members.items():
            entry = zipfile.ZipInfo(path)  # Dated 1980.
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content)  # Uncompressed, as the bytes would depend on the zlib.
    return packed.getvalue()


def _write_wheel(run: Run) -> None:
    given, base = run.flags, run.sources.base
    files = {path: (base / file).read_bytes() for path, _, file in (it.partition("=") for it in given.file)}
    packed = wheel(given.package, given.package_version, given.tag, given.requires, files)
    run.writer({str(base / given.output): packed})


def _define_flags(values: flags.FlagValues) -> None:
    for name in ("output", "package", "package_version", "tag"):
        flags.DEFINE_string(name, None, PRIVATE, values)
    for name in ("file", "requires"):
        flags.DEFINE_multi_string(name, [], PRIVATE, values)


WHEEL = Command(PRIVATE, "", _write_wheel, (_define_flags,))
