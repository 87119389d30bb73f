"""Join the metrics jobs' rows and a snapshot's into runs.csv and steps.csv."""

import csv
import gzip
import io
import math
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from continent.storage.atomic import write_atomically
from continent_bench.running.files import Record, read

Rows = dict[tuple[str, str, str], list[Record]]  # by study, point and method

RUN = ["study", "experiment", "source", "mechanism", "noise", "d", "seed", "method", "aggregate"]
SCORES = ["shd_norm", "sid_norm", "f1", "models"]
CONTEXTS = ["true_models", "exact_partition", "model_shd_norm"]
HELD_OUT = ["held_out_shd_norm", "held_out_sid_norm", "held_out_f1"]
VIEWS = [f"{view}_{score}" for view in ("running", "merged") for score in ("models", "shd_norm", "exact")]
ORIGIN = ["variant", "run", "reason", "commit", "method_commit", "processor"]
COLUMNS = {  # those that are always there, even if every run has failed
    "runs": [*RUN, "status", *SCORES, "seconds", *CONTEXTS, *HELD_OUT, "f1_reversed", *VIEWS, "weight", *ORIGIN],
    "steps": [*RUN, "episode", *SCORES, *CONTEXTS, *VIEWS],
}
DIGITS = 5  # more than any figure or table shows


def joined(
    config: Record, metrics: Iterable[str], published: Sequence[str] = (), pairs: Collection[Any] | None = None
) -> dict[str, str]:
    """The two tables as CSV, for all studies and methods or for these `pairs` of them.

    The snapshot's tables give the rows that no file of `metrics` has.
    """
    jobs = [read(path) for path in metrics]
    wanted = [
        (study, point, method)
        for study, points in config["points"].items()
        for point, methods in points.items()
        for method in methods
        if pairs is None or (study, method) in pairs
    ]
    tables = {}
    for number, name in enumerate(COLUMNS):
        stored = _by_pair(_stored_rows(Path(published[number]))) if published else {}
        fresh = {_pair(job["runs"][0]): job[name] for job in jobs if job["runs"]}
        rows = stored | fresh
        tables[name] = _csv(name, [row for pair in wanted for row in rows.get(pair, [])], config)
    return tables


def frames(tables: dict[str, str]) -> list[pd.DataFrame]:
    """Exactly as they would be read from their files."""
    return [pd.read_csv(io.StringIO(text), low_memory=False) for text in tables.values()]


def _stored_rows(table: Path) -> Iterable[Record]:
    """The cells stay text, so they are written again just as they were."""
    content = gzip.decompress(table.read_bytes()) if table.suffix == ".gz" else table.read_bytes()
    return csv.DictReader(io.StringIO(content.decode()))


def _pair(row: Record) -> tuple[str, str, str]:
    return row["study"], row["point"], row["method"]


def _by_pair(rows: Iterable[Record]) -> Rows:
    found: Rows = defaultdict(list)
    for row in rows:
        found[_pair(row)].append(row)
    return found


def _csv(name: str, rows: list[Record], config: Record) -> str:
    """No cell of a row is dropped: a key that is not foreseen gets a column at the end."""
    swept = [key for design in config["experiment"].values() for key in design.get("sweep", {})]
    measured = list(config.get("metrics", {})) if name == "runs" else []
    found = [key for row in rows for key, cell in row.items() if cell not in ("", None)]
    columns = list(dict.fromkeys([*COLUMNS[name], "point", *swept, *measured, *found]))
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _cell(value) for key, value in row.items()} for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if not isinstance(value, float):
        return value
    return "" if math.isnan(value) else f"{value:.{DIGITS}g}"


def arguments() -> ArgumentParser:
    """Those of every job that reads scores. It writes into the folder of the config."""
    parser = ArgumentParser()
    parser.add_argument("config", type=Path)
    parser.add_argument("--metrics", nargs="*", default=[])
    parser.add_argument("--published", nargs="*", default=[])
    return parser


if __name__ == "__main__":
    given = arguments().parse_args()
    for name, text in joined(read(given.config), given.metrics, given.published).items():
        write_atomically(given.config.with_name(f"{name}.csv"), text.encode())
