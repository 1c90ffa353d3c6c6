"""The one lowering of calls, bodies and OpDefs. It is given a release, and imports none."""
