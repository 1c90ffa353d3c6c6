workspace(name = "rules_opgen")

load("//rules:repositories.bzl", "rules_opgen_setup")

rules_opgen_setup()
