"""Draws each figure as a share of its limit."""

from __future__ import annotations

from collections.abc import Sequence
from xml.sax.saxutils import escape

from benchmarks.measuring import Row

_LABELS, _LIMIT, _LINE, _WIDTH = 370, 240, 26, 860


def draw(rows: Sequence[Row]) -> str:
    shares = [(row, row.value / row.limit) for row in rows if row.limit]
    height = _LINE * (len(shares) + 1) + 10
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="13">',
        f'<rect width="{_WIDTH}" height="{height}" fill="white"/>',
        f'<text x="{_LABELS + _LIMIT}" y="16" text-anchor="middle">limit</text>',
        f'<path d="M{_LABELS + _LIMIT} 22V{height - 4}" stroke="#555" stroke-dasharray="4 3"/>',
    ]
    for line, (row, share) in enumerate(shares, 1):
        top, length = line * _LINE, round(min(share, 1.4) * _LIMIT)
        parts += [
            f'<text x="{_LABELS - 8}" y="{top + 14}" text-anchor="end">{escape(row.measure)}</text>',
            f'<rect x="{_LABELS}" y="{top}" width="{length}" height="18" '
            f'fill="{"#3b7dbd" if share <= 1 else "#c8553d"}"/>',
            f'<text x="{_LABELS + max(length, _LIMIT) + 8}" y="{top + 14}">'
            f"{row.value:.3g} of {row.limit:g} {row.unit}</text>",
        ]
    return "\n".join([*parts, "</svg>\n"])
