"""Publish a finished run, and bring the tables in the docs up to date: RESULTS SNAPSHOT [PAGE...]"""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
from datetime import date
from importlib.metadata import distributions
from pathlib import Path

import pandas as pd
import psutil

from continent_bench.registry import workflow_root


def take(results: Path, snapshot: Path) -> None:
    for name in ("figures", "tables"):
        shutil.rmtree(snapshot / name, ignore_errors=True)
        shutil.copytree(results / name, snapshot / name)
    for name in ("runs.csv", "config.json"):
        shutil.copy(results / name, snapshot / name)
    pd.read_csv(results / "steps.csv").to_csv(
        snapshot / "steps.csv.gz", index=False, compression={"method": "gzip", "mtime": 0}
    )
    request = json.loads((results / "request.json").read_text())["request"]
    facts = {"date": str(date.today()), "preset": request["preset"], "overrides": request["overrides"]} | _origin()
    (snapshot / "provenance.json").write_text(json.dumps(facts, indent=1) + "\n")


def _origin() -> dict[str, object]:
    cpus = re.findall(r"model name\s*: (.*)", info.read_text()) if (info := Path("/proc/cpuinfo")).exists() else []
    describe = ["git", "describe", "--always", "--dirty", "--abbrev=40"]
    return {
        "commit": subprocess.check_output(describe, cwd=workflow_root(), text=True).strip(),
        "processor": cpus[0] if cpus else platform.processor(),
        "cores": os.cpu_count(),
        "memory_gib": round(psutil.virtual_memory().total / 2**30),
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "packages": dict(sorted((package.name, package.version) for package in distributions())),
    }


def with_tables(page: str, tables: Path) -> str:
    """Each `<!-- table NAME -->` and `<!-- end -->` of a Markdown page gets that table between them."""

    def fill(found: re.Match[str]) -> str:
        return f"<!-- table {found[1]} -->\n{(tables / f'{found[1]}.md').read_text('utf-8')}<!-- end -->"

    return re.sub(r"<!-- table (\w+) -->.*?<!-- end -->", fill, page, flags=re.DOTALL)


if __name__ == "__main__":
    source, target, *pages = map(Path, sys.argv[1:])
    take(source, target)
    for path in pages:
        path.write_text(with_tables(path.read_text("utf-8"), target / "tables"), "utf-8")
