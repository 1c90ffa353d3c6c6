"""Where things are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Third-party inputs with their answers, and the script that compares them. Tests skip without these.
SHARED = Path(os.environ.get("OPGEN_SHARED", ROOT.parent / "shared"))
CORPUS = SHARED / "corpus"
# The flags that accept the slips in MindSpore's own op files.
CORPUS_SLIPS = ("--allow=repeated-key", "--allow=unknown-key", "--allow=unusable-op")
