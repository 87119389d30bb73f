"""Where the packages and the workflow's files lie, and the Python that runs its jobs."""

import sys
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
LIBRARY = PACKAGE.with_name("continent")
ROOT = PACKAGE if (PACKAGE / "Snakefile").exists() else PACKAGE.parents[1]  # inside a wheel, or the checkout's top
SNAKEFILE = str(ROOT / "Snakefile")
PYTHON = [sys.executable, "-P"]  # so that no file in the user's working directory stands in for a module
