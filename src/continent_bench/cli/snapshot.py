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
from continent_bench.running.published import INDEX, graphs_file, truth_file
from continent_bench.running.store import Record, pack, read_packed, write_packed
from continent_bench.scoring.collect import MANIFEST
from continent_bench.scoring.job import paired

BYTES_PER_GIB = 2**30
TABLE = re.compile(r"<!-- table (?P<name>\w+) -->.*?<!-- end -->", re.DOTALL)


def publish(results: Path, snapshot: Path, *pages: Path) -> None:
    take(results, snapshot)
    for page in pages:
        renewed = with_tables(page.read_text("utf-8"), snapshot / "tables")
        page.write_text(renewed, "utf-8")


def take(results: Path, snapshot: Path) -> None:
    provenance = _provenance(_manifest(results)["request"])  # before the checkout is changed
    _store(_manifest(results)["sources"], results, snapshot, keep_others=False)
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
        if not truth.exists() or truth.stat().st_mtime > graphs.stat().st_mtime:  # its data has been made anew
            continue
        part = graphs.stem, str(graphs.resolve()), str(truth.resolve())
        pairs = list(paired([part]))
        seeds = {str(known["run"]["seed"]): result["stamp"] for result, known in pairs}
        stamps = {"method": pairs[0][0]["method_stamp"], "seeds": seeds}
        sources.append({"point": point, "method": method, "parts": [part], "stamps": stamps})
    _store(sources, results, snapshot, keep_others=True)


def _store(sources: list[dict[str, Any]], results: Path, snapshot: Path, keep_others: bool) -> None:
    """Store the runs' graphs and truths. With `keep_others`, they join those that the snapshot already holds."""
    index: dict[str, dict[str, Any]] = defaultdict(dict)
    if keep_others and (snapshot / INDEX).exists():
        index |= read_packed(snapshot / INDEX)
    truths = {point: _by_seed(read_packed(truth_file(snapshot, point))) for point in index}

    # Everything is read before anything is written, since some runs may come from this very snapshot.
    files: dict[Path, list[Record]] = {}
    for source in sources:
        point, method = source["point"], source["method"]
        parts = [(seeds, str(results / graphs), str(results / truth)) for seeds, graphs, truth in source["parts"]]
        pairs = list(paired(parts))
        file = graphs_file(snapshot, point, method)
        records = _by_seed([_unstamped(result) | {"run": truth["run"]} for result, truth in pairs])
        entry, held = source["stamps"], index[point].get(method)
        if held and held["method"] == entry["method"]:  # a part with fewer seeds loses none of the others
            records = _by_seed(files.get(file) or read_packed(file)) | records
            entry = entry | {"seeds": held["seeds"] | entry["seeds"]}
        files[file] = _in_order(records)
        truths[point] = truths.get(point, {}) | _by_seed([truth for _, truth in pairs])
        failed = {record["run"]["seed"] for record in files[file] if record["status"] in status.FAILURES}
        index[point][method] = entry | {"failed": sorted(failed)}
    for point, by_seed in truths.items():
        files[truth_file(snapshot, point)] = _in_order(by_seed)

    if not keep_others:
        for name in ("graphs", "truth"):
            shutil.rmtree(snapshot / name, ignore_errors=True)
    for path, content in files.items():
        write_packed(path, content)
    write_packed(snapshot / INDEX, index)


def _unstamped(result: Record) -> Record:
    """In a snapshot, the index holds the stamps."""
    return {key: value for key, value in result.items() if key not in ("stamp", "method_stamp")}


def _manifest(results: Path) -> dict[str, Any]:
    return json.loads((results / MANIFEST).read_text())


def _by_seed(records: list[Record]) -> dict[int, list[Record]]:
    by_seed = defaultdict(list)
    for record in records:
        by_seed[record["run"]["seed"]].append(record)
    return by_seed


def _in_order(by_seed: dict[int, list[Record]]) -> list[Record]:
    return [record for seed in sorted(by_seed) for record in by_seed[seed]]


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
