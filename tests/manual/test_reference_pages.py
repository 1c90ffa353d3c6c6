"""Keeps cli.md, yaml.md and rules.md true."""

import os
import re
import subprocess
import sys

import rules_reference
from harness.manual import files_in
from harness.paths import ROOT
from opgen import sources, yaml_loader
from opgen.diagnostics import REMARKS, SLIPS
from opgen.mindspore import op_checks, reader, values

YAML_PAGE = (ROOT / "docs/reference/yaml.md").read_text(encoding="utf-8")


def test_the_commands_of_the_cli_page_print_what_it_shows(tmp_path):
    page = (ROOT / "docs/reference/cli.md").read_text(encoding="utf-8")
    shown = "".join(re.findall(r"(?ms)^```console\n(.*?)^```", page))
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tools"), "PYTHON": sys.executable}
    printed = ""
    for command in re.findall(r"(?m)^\$ (.*)", shown):
        script = f'opgen() {{ "$PYTHON" -m opgen "$@" 2>&1; }}; {command}'
        output = subprocess.run(
            ["sh", "-c", script], cwd=tmp_path, env=environment, stdout=subprocess.PIPE
        ).stdout
        printed += f"$ {command}\n{output.decode()}"
    assert printed == shown != ""


def test_the_example_of_the_yaml_page_is_sound(opgen, tmp_path):
    for name, text in files_in("docs/reference/yaml.md").items():
        (tmp_path / name).write_text(text)
    result = opgen("docs", "--strict", *tmp_path.iterdir())
    assert "| [`scale_ext`](#scale_ext) | `aclnnScale` | customize | kernel |" in result.stdout
    assert "Scales `input` along `dims`." in result.stdout


def test_the_yaml_page_has_every_key_warning_and_limit():
    keys = [key for name, keys in vars(reader).items() if name.endswith("_KEYS") for key in keys]
    assert [key for key in keys if not re.search(f"`{key}[`:]", YAML_PAGE)] == []
    warnings, limits = YAML_PAGE.partition("## Errors and warnings")[2].split("## Limits")
    tables = warnings.split("| Remark |")
    assert [dict(re.findall(r"(?m)^\| `(.*?)` \| (.*) \|$", table)) for table in tables] == [SLIPS, REMARKS]
    assert [int(number.replace(",", "")) for number in re.findall(r"\| ([\d,]+)", limits)] == [
        sources.MAX_FILE_BYTES >> 20,
        yaml_loader.MAX_NODES,
        yaml_loader.MAX_ALIASED_TEXT >> 20,
        yaml_loader.MAX_DEPTH,
        values.MAX_NAME_LENGTH,
        values.MAX_LITERAL_LENGTH,
        reader.MAX_ITEMS,
        op_checks.MAX_DTYPE_GROUPS,
    ]


def test_the_rule_reference_is_fresh():
    is_fresh = rules_reference.PAGE.read_text(encoding="utf-8") == rules_reference.page()
    assert is_fresh, "docs/reference/rules.md is out of date. Run: python3 tools/rules_reference.py"


def test_the_rule_reference_describes_every_public_attribute():
    page = rules_reference.page()
    assert "`strict`" in page.partition("## op_library")[2].partition("\n## ")[0]
    assert "| `strict` | boolean | Whether every warning is an error. |" in page.partition("## Shared")[2]
    assert re.findall(r"(?m)^.*\|  \|$", page) == []
