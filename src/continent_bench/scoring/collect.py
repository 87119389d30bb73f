"""Gather every job's metrics into runs.csv and steps.csv, and record beside them how they came about.

As a job, it reads the config from the first line of its input, and a metrics file's path from each further line.
"""

import csv
import io
import json
import math
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from continent.storage.atomic import write_atomically

RUN = ["study", "experiment", "source", "mechanism", "noise", "d", "seed", "method", "aggregate"]
SCORES = ["shd_norm", "sid_norm", "f1", "models"]
CONTEXTS = ["true_models", "exact_partition", "model_shd_norm"]
HELD_OUT = ["held_out_shd_norm", "held_out_sid_norm", "held_out_f1"]
VIEWS = [f"{view}_{score}" for view in ("running", "merged") for score in ("models", "shd_norm", "exact")]
COLUMNS = {  # those that are always there, even if every run has failed
    "runs": [*RUN, "status", *SCORES, "seconds", *CONTEXTS, *HELD_OUT, "f1_reversed", *VIEWS, "weight", "variant"],
    "steps": [*RUN, "episode", *SCORES, *CONTEXTS, *VIEWS],
}
DIGITS = 5  # more than any figure or table shows
MANIFEST = "manifest.json"  # where each run's graphs and truth lie, for a snapshot to take them


def tables(metrics: Iterable[str], config: dict[str, Any]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The runs and the steps of these files, exactly as they would be read from the CSV files."""
    jobs = _read(metrics)
    runs, steps = (pd.read_csv(io.StringIO(_csv(name, jobs, config)), low_memory=False) for name in COLUMNS)
    return runs, steps


def collect(metrics: Iterable[str], record: str, folder: Path) -> None:
    jobs, config = _read(metrics), json.loads(record)
    manifest = {"request": config.pop("request", {}), "sources": [job["source"] for job in jobs if "source" in job]}
    for name in COLUMNS:
        write_atomically(folder / f"{name}.csv", _csv(name, jobs, config).encode())
    write_atomically(folder / "config.json", json.dumps(config, indent=1).encode())
    write_atomically(folder / MANIFEST, json.dumps(manifest).encode())


def _read(metrics: Iterable[str]) -> list[dict[str, Any]]:
    return [json.loads(Path(path).read_text()) for path in metrics]


def _csv(name: str, jobs: list[dict[str, Any]], config: dict[str, Any]) -> str:
    """No cell of a row is dropped: a key that is not foreseen gets a column at the end."""
    rows = [row for job in jobs for row in job[name]]
    swept = [key for design in config["experiment"].values() for key in design.get("sweep", {})]
    measured = list(config.get("metrics", {})) if name == "runs" else []
    found = [key for row in rows for key in row]
    columns = list(dict.fromkeys([*COLUMNS[name], "point", *swept, *measured, *found]))
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _cell(value) for key, value in row.items()} for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if not isinstance(value, float):
        return value
    return "" if math.isnan(value) else f"{value:.{DIGITS}g}"


if __name__ == "__main__":
    record, *files = sys.stdin.read().splitlines()
    collect(files, record, Path(sys.argv[1]))
