"""Build the environment of a method whose packages clash with ours: FILE PROGRAM

The file lists pip's requirements, or is conda's YAML. Paths in it start at its own folder.
"""

import re
import shlex
import shutil
import subprocess
import sys
import venv
from pathlib import Path

# pip has no way to say this in a requirements file. It serves a package whose declared dependencies are wrong.
WITHOUT_DEPENDENCIES = re.compile(r"^# no-deps: *(\S+)", re.MULTILINE)
CONDAS = ("micromamba", "mamba", "conda")  # the quickest first


def build(requirements: Path, folder: Path) -> Path:
    """A virtual environment. Returns its Python."""
    venv.create(folder, clear=True, with_pip=True)
    python = folder.resolve() / "bin/python"
    install: list[str | Path] = [python, "-m", "pip", "install", "--quiet"]
    subprocess.run([*install, "-r", requirements.name], cwd=requirements.parent, check=True)
    if alone := WITHOUT_DEPENDENCIES.findall(requirements.read_text()):
        subprocess.run([*install, "--no-deps", *alone], check=True)
    return python


def build_with_conda(specification: Path, launcher: Path) -> None:
    """The launcher runs the program of its own name in the environment, which lies beside it."""
    tool = next(filter(None, map(shutil.which, CONDAS)), None)
    if tool is None:
        sys.exit(f"error: {specification} needs one of {', '.join(CONDAS)} on the PATH")
    prefix = launcher.resolve().with_name(f"{launcher.name}.env")
    shutil.rmtree(prefix, ignore_errors=True)
    subprocess.run([tool, "env", "create", "--yes", "--prefix", prefix, "--file", specification], check=True)
    command = shlex.join([tool, "run", "--prefix", str(prefix), launcher.name])  # `run` also activates it
    launcher.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    launcher.chmod(0o755)


if __name__ == "__main__":
    file, program = map(Path, sys.argv[1:])
    if file.suffix in (".yaml", ".yml"):
        build_with_conda(file, program)
    else:
        build(file, program.parents[1])
