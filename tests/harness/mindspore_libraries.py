"""How MindSpore 2.4's CMake build divides generated files among its shared libraries."""

from typing import NamedTuple

_EVERYWHERE = (".", "third_party", "third_party/securec/include")
_CORE = ("mindspore/core/include", "mindspore/core/mindrt", "mindspore/core/mindrt/include")
_CCSRC = (*_EVERYWHERE, *_CORE, "mindspore/ops", "mindspore/ccsrc", "mindspore/ops/kernel/cpu")
_PLUGIN = (*_CCSRC, "mindspore/ccsrc/minddata/dataset")


class Library(NamedTuple):
    include_dirs: tuple[str, ...]
    sources: tuple[str, ...]  # Patterns below mindspore/.
    links: tuple[str, ...] = ()

    def files(self, tree):
        found = (path for pattern in self.sources for path in sorted(tree.glob(f"mindspore/{pattern}")))
        return [path.relative_to(tree) for path in found]


LIBRARIES = {
    # It has no generated source, but can include the primitives.
    "core": Library(
        (*_EVERYWHERE, "mindspore/core", *_CORE), ("ops/op_def/auto_generate/gen_ops_primitive.h",)
    ),
    "ops": Library(
        (*_EVERYWHERE, "mindspore", "mindspore/ops", *_CORE, "mindspore/ccsrc"),
        ("ops/op_def/**/*.cc",),
        links=("core",),
    ),
    "backend": Library(
        _CCSRC,
        (
            "ops/kernel/common/pyboost/**/*.cc",
            "ccsrc/runtime/pynative/**/*.cc",
            "ops/kernel/cpu/pyboost/**/*.cc",
        ),
        links=("core", "ops"),
    ),
    "_c_expression": Library(_CCSRC, ("ccsrc/pipeline/pynative/**/*.cc",), links=("core", "ops", "backend")),
    "ascend": Library(
        (*_PLUGIN, "mindspore/ccsrc/plugin/device/ascend"),
        ("ops/kernel/ascend/**/*.cc",),
        links=("core", "ops", "backend"),
    ),
    "gpu": Library(
        (*_PLUGIN, "mindspore/ccsrc/plugin/device/gpu"),
        ("ops/kernel/gpu/**/*.cc",),
        links=("core", "ops", "backend"),
    ),
}
