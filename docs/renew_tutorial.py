"""Run the tutorial, and renew its quoted output and its pictures: python docs/renew_tutorial.py"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from continent_bench.sources.downloads import verified

PAGE = Path(__file__).with_name("tutorial.md")
PICTURES = Path(__file__).with_name("pictures")
INTERPRETERS = {"sh": ["bash", "-e", "-o", "pipefail", "-c"], "python": [sys.executable, "-c"]}
# A block of code, and the block of its output if one follows. The setup is marked `console`, and is not run.
STEP = re.compile(r"(?P<block>```(?P<language>sh|python)\n(?P<code>.*?)```\n)(?P<quote>\n```text\n.*?```\n)?", re.S)


def renewed(page: str, folder: Path) -> str:
    """The page with what its steps print now. They run in the folder, and leave their files there."""
    shutil.copy(verified("batches/bikes.csv"), folder)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def run(step: re.Match[str]) -> str:
        command = [*INTERPRETERS[step["language"]], step["code"]]
        environment = os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1"}  # notices then keep their places
        done = subprocess.run(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        )
        if done.returncode:
            raise RuntimeError(f"this step failed:\n{step['code']}\n{done.stdout}")
        return f"{step['block']}\n```text\n{done.stdout}```\n" if step["quote"] else step["block"]

    return STEP.sub(run, page)


def main() -> None:
    with TemporaryDirectory() as folder:
        PAGE.write_text(renewed(PAGE.read_text("utf-8"), Path(folder)), "utf-8")
        PICTURES.mkdir(exist_ok=True)
        for picture in Path(folder).glob("*.png"):
            shutil.copy(picture, PICTURES)


if __name__ == "__main__":
    main()
