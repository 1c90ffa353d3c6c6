"""Groups generated sources into translation units."""

load(":flags.bzl", "FlagInfo")

visibility("//...")

SHARDING_ATTRS = {"_sharding": attr.label(default = "//rules:sharding")}

# In place of a number of shards, leaves it to `automatic_count`.
AUTOMATIC = -1

_MAX_UNSHARDED = 32
_MAX_MEAN_SIZE = 12

def automatic_count(size):
    """Chooses shards so small that an edit costs little more than with none, where parsing headers is most of a compile.

    Args:
      size: The number of things to place.

    Returns:
      0 for a few. Otherwise a power of two, so that it changes only when their number has doubled.
    """
    return 0 if size <= _MAX_UNSHARDED else min([1 << power for power in range(24) if _MAX_MEAN_SIZE << power >= size])

def shard_of(name, count):
    """Equal to `shard_of` in tools/opgen/sharding.py.

    Args:
      name: What to place.
      count: The number of shards.

    Returns:
      An index below `count` that depends on nothing but the arguments.
    """
    return (((hash(name) * 0x9E3779B1) & 0xFFFFFFFF) * count) >> 32

def shard_count(ctx, requested):
    """Applies the flag //rules:sharding.

    Args:
      ctx: The context of a rule with SHARDING_ATTRS.
      requested: The rule's number of shards.

    Returns:
      `requested`, or 0 if the flag turns sharding off.
    """
    return requested if ctx.attr._sharding[FlagInfo].value else 0

def include_list(ctx, path, sources):
    """Writes a translation unit that is nothing but `#include`s of `sources`.

    Args:
      ctx: The rule context.
      path: Of the new file, within the package.
      sources: Generated files.

    Returns:
      The new File. It names no output folder, so its bytes are the same in every configuration.
    """
    unit = ctx.actions.declare_file(path)
    ctx.actions.write(unit, "".join([include_line(source) for source in sources]))
    return unit

def include_line(file):
    return '#include "%s"\n' % file.path.removeprefix(file.root.path + "/")
