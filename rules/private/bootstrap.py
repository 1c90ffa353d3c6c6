"""Starts the generator under `python -I -S`, where nothing is importable until it is named.

Usage: bootstrap.py IMPORT_PATH... -- (--persistent_worker | @ARGUMENT_FILE)
"""

import sys

if __name__ == "__main__":
    separator = sys.argv.index("--")
    sys.path[:0] = sys.argv[1:separator]

    from opgen import worker

    worker.main(sys.argv[separator + 1 :])
