"""Build a conda environment, and a launcher that runs one of its programs in it: ENVIRONMENT_FILE LAUNCHER"""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

TOOLS = ("micromamba", "mamba", "conda")  # the quickest first


def build(specification: Path, launcher: Path) -> None:
    """The launcher has the program's name. The environment lies beside it."""
    tool = next(filter(None, map(shutil.which, TOOLS)), None)
    if tool is None:
        sys.exit(f"error: {specification} needs one of {', '.join(TOOLS)} on the PATH")
    prefix = launcher.resolve().with_name(f"{launcher.name}.env")
    shutil.rmtree(prefix, ignore_errors=True)
    subprocess.run([tool, "env", "create", "--yes", "--prefix", prefix, "--file", specification], check=True)
    command = shlex.join([tool, "run", "--prefix", str(prefix), launcher.name])  # `run` also activates it
    launcher.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    launcher.chmod(0o755)


if __name__ == "__main__":
    build(*map(Path, sys.argv[1:]))
