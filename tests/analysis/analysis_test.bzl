"""Tests that look at a target once Bazel has analysed it, and run none of its actions."""

_ActionsInfo = provider("What a target would run.", fields = ["actions"])

def _actions_aspect_impl(target, _ctx):
    return [_ActionsInfo(actions = target.actions)]

_actions_aspect = aspect(_actions_aspect_impl)

def analysis_test(name, target, check, settings = {}):
    """Declares a test.

    Args:
      name: Of the test.
      target: What to analyse.
      check: Takes the target and its actions, and gives a list of pairs that must each be equal.
      settings: Values of build settings, by label.
    """

    def implementation(ctx):
        subject = ctx.attr.target[0] if settings else ctx.attr.target
        pairs = check(subject, subject[_ActionsInfo].actions if _ActionsInfo in subject else [])
        failures = ["got      %r\nexpected %r" % pair for pair in pairs if pair[0] != pair[1]]
        return [AnalysisTestResultInfo(success = bool(pairs) and not failures, message = "\n\n".join(failures))]

    transition = {"cfg": analysis_test_transition(settings = settings)} if settings else {}
    testing.analysis_test(
        name,
        implementation,
        attrs = {"target": attr.label(aspects = [_actions_aspect], **transition)},
        attr_values = {"size": "small", "target": target},
    )

def failure_test(name, rule, message, **attributes):
    """Declares a target, and a test that its analysis fails.

    Args:
      name: Of the test.
      rule: The target's.
      message: A part of the error.
      **attributes: The target's.
    """

    def check(target, _actions):
        errors = [cause.message for cause in target[AnalysisFailureInfo].causes.to_list()] if AnalysisFailureInfo in target else []
        return [(message if message in "".join(errors) else errors, message)]

    rule(name = name + "_subject", tags = ["manual"], **attributes)
    analysis_test(name, name + "_subject", check, {"//command_line_option:allow_analysis_failures": "True"})

def names(files):
    """Gives the sorted base names of a list or depset of files."""
    return sorted([file.basename for file in (files.to_list() if type(files) == "depset" else files)])

def having(mnemonic, actions):
    """Gives the actions of one kind."""
    return [action for action in actions if action.mnemonic == mnemonic]

def compiles(actions):
    """Gives the compiles, by their object's folder and stem, such as `cpu/relu`."""
    objects = [(action.outputs.to_list()[0].path, action) for action in having("CppCompile", actions)]
    return {"/".join(path.split("/")[-2:]).partition(".")[0]: action for path, action in objects}
