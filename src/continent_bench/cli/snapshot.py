"""Publish a finished run, and bring the tables in the docs up to date."""

import json
import os
import platform
import re
import shutil
import subprocess
from datetime import date
from importlib.metadata import distributions
from pathlib import Path

import pandas as pd
import psutil

from continent_bench.settings.paths import workflow_root

BYTES_PER_GIB = 2**30
TABLE = re.compile(r"<!-- table (?P<name>\w+) -->.*?<!-- end -->", re.DOTALL)


def publish(results: Path, snapshot: Path, *pages: Path) -> None:
    take(results, snapshot)
    for page in pages:
        renewed = with_tables(page.read_text("utf-8"), snapshot / "tables")
        page.write_text(renewed, "utf-8")


def take(results: Path, snapshot: Path) -> None:
    for name in ("figures", "tables"):
        shutil.rmtree(snapshot / name, ignore_errors=True)
        shutil.copytree(results / name, snapshot / name)
    for name in ("runs.csv", "config.json"):
        shutil.copy(results / name, snapshot / name)
    steps = pd.read_csv(results / "steps.csv")
    # With no time in its header, the same steps give the same file.
    steps.to_csv(snapshot / "steps.csv.gz", index=False, compression={"method": "gzip", "mtime": 0})
    (snapshot / "provenance.json").write_text(json.dumps(_provenance(results), indent=1) + "\n")


def _provenance(results: Path) -> dict[str, object]:
    request = json.loads((results / "request.json").read_text())["request"]
    versions = sorted((package.name, package.version) for package in distributions())
    return {
        "date": str(date.today()),
        "preset": request["preset"],
        "overrides": request["overrides"],
        "commit": _commit(),
        "processor": _processor(),
        "cores": os.cpu_count(),
        "memory_gib": round(psutil.virtual_memory().total / BYTES_PER_GIB),
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "packages": dict(versions),
    }


def _commit() -> str:
    describe = ["git", "describe", "--always", "--dirty", "--abbrev=40"]
    return subprocess.check_output(describe, cwd=workflow_root(), text=True).strip()


def _processor() -> str:
    """On Linux, `platform` gives no more than the architecture."""
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return found[1] if found else platform.processor()


def with_tables(page: str, tables: Path) -> str:
    """Each `<!-- table NAME -->` and `<!-- end -->` of a Markdown page gets that table between them."""

    def fill(found: re.Match[str]) -> str:
        name = found["name"]
        table = (tables / f"{name}.md").read_text("utf-8")
        return f"<!-- table {name} -->\n{table}<!-- end -->"

    return TABLE.sub(fill, page)
