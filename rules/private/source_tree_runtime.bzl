"""The runtime target in a mindspore_source_tree repository."""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")

visibility("public")  # The repository's BUILD file loads this one.

SourceTreeInfo = provider(
    doc = "Marks a runtime as real MindSpore, whose headers are heavy and include generated ones.",
    fields = {
        "shards": "The default for pyboost_cc_library.",
        "uses": "The ops that the runtime's own sources call.",
    },
)

def _source_tree_runtime_impl(ctx):
    return [ctx.attr.headers[CcInfo], SourceTreeInfo(shards = 16, uses = ["cast", "contiguous"])]

source_tree_runtime = rule(_source_tree_runtime_impl, attrs = {"headers": attr.label(providers = [CcInfo])})
