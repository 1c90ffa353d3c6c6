"""Groups the ops' sources into a few translation units, for a build that compiles every .cc that it finds.

Each source keeps its path, and so still replaces the one that MindSpore's generator left there.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING

from opgen.sharding import into_shards

if TYPE_CHECKING:
    from opgen.rendering import Renderer


def with_shards(renderer: Renderer, op_files: Mapping[str, str], count: int) -> dict[str, str]:
    files = dict(op_files)
    by_folder = defaultdict(list)
    for path, text in sorted(op_files.items()):
        if path.endswith(".cc"):
            folder, _, name = path.rpartition("/")
            by_folder[folder].append(name)
            files[path] = renderer.render("shard_member.cc.j2", text=text)
    for folder, names in by_folder.items():
        for index, sources in enumerate(into_shards(names, count, lambda name: name.removesuffix(".cc"))):
            # No op can have a hyphen in its name.
            files[f"{folder}/shard-{index}.cc"] = renderer.render("shard.cc.j2", sources=sources)
    return files
