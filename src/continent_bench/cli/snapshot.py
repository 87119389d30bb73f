"""Publish a finished run with all its graphs, and bring the tables in the docs up to date."""

import json
import os
import platform
import re
import shutil
from collections import defaultdict
from datetime import date
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import psutil

from continent_bench.figures import report
from continent_bench.running import origin, status
from continent_bench.running.files import Record, by_seed, pack, read, write
from continent_bench.running.published import INDEX, Published, graphs_file, truth_file
from continent_bench.settings.errors import require

BYTES_PER_GIB = 2**30
TABLE = re.compile(r"<!-- table (?P<name>\w+) -->.*?<!-- end -->", re.DOTALL)


def publish(results: Path, snapshot: Path, *pages: Path) -> None:
    take(results, snapshot)
    for page in pages:
        renewed = with_tables(page.read_text("utf-8"), snapshot / "tables")
        page.write_text(renewed, "utf-8")


def take(results: Path, snapshot: Path) -> None:
    page, listing = results / "report.html", results / "manifest.json"
    is_finished = page.exists() and listing.exists() and page.stat().st_mtime >= listing.stat().st_mtime
    require(is_finished, str(results), "a grid that has finished, with its report", "one that has not")
    manifest = read(listing)
    provenance = _provenance(manifest["request"])  # before the checkout is changed
    _store(manifest["sources"], results, snapshot, keep_others=False)
    for name in ("figures", "captions", "tables"):
        shutil.rmtree(snapshot / name, ignore_errors=True)
        shutil.copytree(results / name, snapshot / name)
    for name in ("runs.csv", "config.json"):
        shutil.copy(results / name, snapshot / name)
    (snapshot / "steps.csv.gz").write_bytes(pack((results / "steps.csv").read_bytes()))
    (snapshot / "provenance.json").write_text(json.dumps(provenance, indent=1) + "\n")
    report.write(snapshot)


def keep_runs(results: Path, snapshot: Path) -> None:
    """Add the runs of every job that has finished, also while others are running."""
    sources = []
    for graphs in sorted(results.glob("graphs/*/*/*.json"), key=lambda file: file.stat().st_mtime):  # the newest wins
        method, point = graphs.parts[-3:-1]
        truth = results / "truth" / point / graphs.name
        if truth.exists() and truth.stat().st_mtime <= graphs.stat().st_mtime:  # or its data has been made anew
            seeds = {str(record["run"]["seed"]): record["stamp"] for record in read(graphs)}
            files = {"graphs": [graphs.resolve()], "truth": [truth.resolve()]}
            sources.append({"point": point, "method": method, "seeds": seeds} | files)
    _store(sources, results, snapshot, keep_others=True)


def _store(sources: list[Record], results: Path, snapshot: Path, keep_others: bool) -> None:
    """Store the runs' graphs and truths. With `keep_others`, they join those that the snapshot already holds."""
    held = Published(snapshot if keep_others and (snapshot / INDEX).exists() else None)
    index = defaultdict(dict, held.index)
    is_old = any(held.is_of_format_1(point, method) for point in index for method in index[point])
    require(not is_old, str(snapshot), "a snapshot with hashes of files; publish the whole grid once", "format 1")

    # Everything is read before anything is written, since some runs may come from this very snapshot.
    files: dict[Path, dict[int, list[Record]]] = {}
    for source in sources:
        point, method = source["point"], source["method"]
        graphs, truth = graphs_file(snapshot, point, method), truth_file(snapshot, point)
        for file, parts in ((graphs, source["graphs"]), (truth, source["truth"])):
            if file not in files:
                files[file] = by_seed([file] if keep_others and file.exists() else [])
            found = by_seed(results / part for part in parts)
            files[file] |= {int(seed): found[int(seed)] for seed in source["seeds"]}
        seeds = index[point].get(method, {}).get("seeds", {}) | source["seeds"]
        failed = [seed for seed, own in files[graphs].items() if any(run["status"] in status.FAILURES for run in own)]
        index[point][method] = {"seeds": seeds, "failed": sorted(failed), "scores": source.get("scores")}

    if not keep_others:
        for name in ("graphs", "truth"):
            shutil.rmtree(snapshot / name, ignore_errors=True)
    for file, by_own_seed in files.items():
        write(file, [_as_published(record) for seed in sorted(by_own_seed) for record in by_own_seed[seed]])
    write(snapshot / INDEX, index)


def _as_published(record: Record) -> Record:
    """The index holds the stamps, the path and `run` say which run it is, and a command is of one machine."""
    return {key: value for key, value in record.items() if key not in ("stamp", "name", "command", "scripts")}


def _provenance(request: dict[str, Any]) -> dict[str, object]:
    """Of the machine that publishes. Each run also has its own commit and processor."""
    versions = sorted((package.name, package.version) for package in distributions())
    return {
        "date": str(date.today()),
        "preset": request["preset"],
        "overrides": request["overrides"],
        "trusted": request.get("trusted", []),
        "commit": origin.commit(),
        "processor": origin.processor(),
        "cores": os.cpu_count(),
        "memory_gib": round(psutil.virtual_memory().total / BYTES_PER_GIB),
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "packages": dict(versions),
    }


def with_tables(page: str, tables: Path) -> str:
    """Each `<!-- table NAME -->` and `<!-- end -->` of a Markdown page gets that table between them."""

    def fill(found: re.Match[str]) -> str:
        name = found["name"]
        table = (tables / f"{name}.md").read_text("utf-8")
        return f"<!-- table {name} -->\n{table}<!-- end -->"

    return TABLE.sub(fill, page)
