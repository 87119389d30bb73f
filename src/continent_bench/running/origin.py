"""Where a result was made: on which code, and on which processor."""

import platform
import re
import subprocess
from functools import cache
from importlib.metadata import version
from pathlib import Path

from continent_bench.settings.paths import ROOT


@cache
def commit() -> str:
    """Outside a checkout, the package's version stands in for it."""
    return ((ROOT / ".git").exists() and _commit_at(ROOT)) or version("continent-causal")


@cache
def commits_of(*folders: str) -> str:
    """Of the repositories that hold these folders, if any do."""
    return " ".join(sorted({_commit_at(Path(folder)) for folder in folders} - {""}))


def _commit_at(folder: Path) -> str:
    describe = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        return subprocess.check_output(describe, cwd=folder, text=True, stderr=subprocess.DEVNULL).strip()
    except (OSError, subprocess.CalledProcessError):  # a cluster's nodes may have no git
        return ""


@cache
def processor() -> str:
    """On Linux, `platform` gives no more than the architecture.

    A virtual machine may give several generations one name, although one is twice as fast. Their numbers differ.
    """
    info = Path("/proc/cpuinfo")
    return described(info.read_text() if info.exists() else "") or platform.processor()


def described(cpuinfo: str) -> str | None:
    found = re.search(r"cpu family\s*: (\d+)\nmodel\s*: (\d+)\nmodel name\s*: (.*)", cpuinfo)
    return f"{found[3]} (family {found[1]}, model {found[2]})" if found else None
