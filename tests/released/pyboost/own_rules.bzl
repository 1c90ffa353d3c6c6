"""Rules of a user's own, which read our providers."""

load("@rules_opgen//rules:defs.bzl", "OpInfo")

def _write(ctx, lines):
    file = ctx.actions.declare_file(ctx.label.name + ".txt")
    ctx.actions.write(file, "\n".join(lines) + "\n")
    return [DefaultInfo(files = depset([file]))]

def _op_names_impl(ctx):
    info = ctx.attr.ops[OpInfo]
    lists = [info.srcs, info.docs, info.ops.values(), info.transitive_srcs.to_list(), info.transitive_docs.to_list()]
    names = [",".join(sorted([file.basename for file in files])) for files in lists]
    return _write(ctx, ["|".join(names + [",".join(info.ops), str(info.aclnn_config)])])

op_names = rule(_op_names_impl, attrs = {"ops": attr.label(providers = [OpInfo])})

def _file_names_impl(ctx):
    groups = ctx.attr.target[OutputGroupInfo]
    return _write(ctx, [
        group + " " + file.short_path.rpartition(ctx.label.package + "/")[2]
        for group in ctx.attr.groups
        for file in groups[group].to_list()
    ])

file_names = rule(_file_names_impl, attrs = {"groups": attr.string_list(), "target": attr.label()})
