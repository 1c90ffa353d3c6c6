"""Where things are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Third-party inputs with their answers, and the script that compares them. Tests skip without these.
SHARED = Path(os.environ.get("OPGEN_SHARED", ROOT.parent / "shared"))
CORPUS = SHARED / "corpus"
