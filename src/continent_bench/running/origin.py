"""Where a result was made: on which code, and on which processor."""

import platform
import re
import subprocess
from functools import cache
from importlib.metadata import version
from pathlib import Path

from continent_bench.settings.paths import workflow_root


@cache
def commit() -> str:
    """Outside a checkout, the package's version stands in for it."""
    if not (workflow_root() / ".git").exists():
        return version("continent-causal")
    describe = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        return subprocess.check_output(describe, cwd=workflow_root(), text=True).strip()
    except (OSError, subprocess.CalledProcessError):  # a cluster's nodes may have no git
        return version("continent-causal")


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
