"""Build a virtual environment for a method whose packages clash with ours: REQUIREMENTS FOLDER"""

import re
import subprocess
import sys
import venv
from pathlib import Path

# pip has no way to say this in a requirements file. It serves a package whose declared dependencies are wrong.
WITHOUT_DEPENDENCIES = re.compile(r"^# no-deps: *(\S+)", re.MULTILINE)


def build(requirements: Path, folder: Path) -> Path:
    """Returns its Python."""
    venv.create(folder, clear=True, with_pip=True)
    python = folder / "bin/python"
    install: list[str | Path] = [python, "-m", "pip", "install", "--quiet"]
    subprocess.run([*install, "-r", requirements], check=True)
    if alone := WITHOUT_DEPENDENCIES.findall(requirements.read_text()):
        subprocess.run([*install, "--no-deps", *alone], check=True)
    return python


if __name__ == "__main__":
    build(*map(Path, sys.argv[1:]))
