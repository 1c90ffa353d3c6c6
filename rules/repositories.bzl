"""Repository rules, and the set-up for those who use a WORKSPACE file."""

load("//rules/private:extensions.bzl", "tool_repositories")
load("//rules/private/pyboost:source_tree.bzl", _mindspore_source_tree = "mindspore_source_tree")

mindspore_source_tree = _mindspore_source_tree

# buildifier: disable=unnamed-macro
def rules_opgen_setup():
    """Declares what rules_opgen needs and registers its toolchain. Call it from WORKSPACE.

    Set up `rules_cc` and `bazel_skylib` first, as [Setting up Bazel](../set-up/bazel.md#with-a-workspace-file) shows. Nothing is fetched until a target needs it.
    """
    tool_repositories()
    native.register_toolchains(str(Label("//rules:default_toolchain")))
