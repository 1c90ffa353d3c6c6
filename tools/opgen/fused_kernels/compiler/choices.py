"""What a schedule may choose without changing a bit of any result. `opgen tune` tries the alternatives."""

from __future__ import annotations

from typing import NamedTuple


class Choices(NamedTuple):
    tile: int = 256  # The points of a vectorised loop, in a stage without reductions.
    columns: int = 1024  # The columns that a tall reduction goes down at once.
    rows_at_once: int = 4  # How many rows it reads side by side.
    block: int = 64  # The side of a block that is transposed.
    product_rows: int = 384  # A task of a matrix product.
    product_columns: int = 256
    reversed_tasks: bool = False  # Whether the loops over tasks nest the other way round.
    points_per_thread: int = 1 << 18  # Waking a thread takes about as long as so many plain ones.


# What `opgen tune` tries, and all that a tuning file may say.
ALTERNATIVES: dict[str, tuple[int, ...]] = {
    "tile": (128, 256, 1024),
    "columns": (256, 1024, 4096),
    "rows_at_once": (1, 4, 8),
    "block": (32, 64, 128),
    "product_rows": (96, 384, 1536),
    "product_columns": (64, 256, 1024),
    "reversed_tasks": (False, True),
    "points_per_thread": (1 << 16, 1 << 18, 1 << 21),
}
