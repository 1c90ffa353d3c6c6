"""Builds the part of a library that an edit of one op can reach, since the rest takes minutes against real headers."""

_CompilesInfo = provider(doc = "The actions of a target.", fields = ["actions"])

def _actions_impl(target, _ctx):
    return [_CompilesInfo(actions = target.actions)]

_actions = aspect(_actions_impl)

def _compiles_of_impl(ctx):
    own = (ctx.attr.op + ".cc", ctx.attr.op + ".h")
    objects, precompiled = [], []
    for action in ctx.attr.library[_CompilesInfo].actions:
        if action.mnemonic == "OpgenPrecompile":
            precompiled.append(action.outputs)
        elif any([file.extension == "o" for file in action.outputs.to_list()]):
            # Every compile sees every primitive, but those hold names only.
            generated = [file for file in action.inputs.to_list() if not file.is_source and not file.dirname.endswith("/primitives")]
            if any([file.basename in own for file in generated]):
                objects.append(action.outputs)
    return [DefaultInfo(files = depset(transitive = objects)), OutputGroupInfo(precompiled = depset(transitive = precompiled))]

compiles_of = rule(
    _compiles_of_impl,
    doc = "The objects that are compiled from an op's generated files. The output group `precompiled` has the headers.",
    attrs = {"library": attr.label(aspects = [_actions]), "op": attr.string()},
)
