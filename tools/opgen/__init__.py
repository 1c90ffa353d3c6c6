"""Turns operator YAML into C++.

The `opgen` command is the public interface. The modules of this package are private and may change.
"""

__version__ = "0.1.0"
