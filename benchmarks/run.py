"""Prints the benchmark's table as Markdown. Run it on an idle machine."""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks import (
    ascend,
    chart,
    command_line,
    extension,
    fused_kernels,
    picture,
    source_tree,
    torch_extension,
    under_bazel,
)
from benchmarks.measuring import MINDSPORE, Row

_PARTS = {
    "cli": command_line.rows,
    "bazel": under_bazel.rows,
    "extension": extension.rows,
    "ascend": ascend.rows,
    "torch": torch_extension.rows,
    "fused": fused_kernels.rows,
    "tree": source_tree.rows,
}


def _line(row: Row) -> str:
    limit = "" if row.limit is None else f"{row.limit:g}{'' if row.value <= row.limit else ' (missed)'}"
    return f"| {row.measure} | {row.value:.3g} {row.unit} | {limit} | {row.detail} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./benchmark", description=__doc__)
    parser.add_argument("--only", choices=_PARTS, nargs="+", default=_PARTS, help="the parts to run")
    parser.add_argument("--repeats", type=int, default=7, help="pairs to take the median of")
    parser.add_argument("--chart", type=Path, help="also draw the table into this SVG file")
    parser.add_argument("--picture", type=Path, help="only draw the README's picture into this SVG file")
    options = parser.parse_args()
    if options.picture:
        with tempfile.TemporaryDirectory() as scratch:
            options.picture.write_text(picture.draw(Path(scratch)), encoding="utf-8")
        return
    if not MINDSPORE.is_dir():
        sys.exit("The benchmark needs the corpus; set OPGEN_SHARED to the folder that holds corpus/.")

    print("| Measure | Result | Limit | Detail |\n|---|---|---|---|")
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.only:
            for row in _PARTS[name](Path(scratch), options.repeats):
                print(_line(row), flush=True)
                rows.append(row)
    if options.chart:
        options.chart.write_text(chart.draw(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
