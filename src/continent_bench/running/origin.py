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
    """On Linux, `platform` gives no more than the architecture."""
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return found[1] if found else platform.processor()
