"""Build a virtual environment for a method whose packages clash with ours: REQUIREMENTS FOLDER"""

import subprocess
import sys
import venv
from pathlib import Path


def build(requirements: Path, folder: Path) -> Path:
    """Returns its Python."""
    venv.create(folder, clear=True, with_pip=True)
    python = folder / "bin/python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", requirements], check=True)
    return python


if __name__ == "__main__":
    build(*map(Path, sys.argv[1:]))
