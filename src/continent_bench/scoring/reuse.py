"""The job that takes scores from a snapshot's tables, where scoring its graphs again would give the same: REQUEST OUT

A snapshot has over a thousand pairs of a point and a method. A job for each would take longer than a new baseline.
"""

import csv
import gzip
import json
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from continent.storage.atomic import write_atomically
from continent_bench.running import orders
from continent_bench.running.plan import Plan
from continent_bench.running.request import Request

Rows = dict[tuple[str, str, str], list[dict[str, str]]]  # by study, point and method


def reuse_scores(plan: Plan) -> None:
    """Write the files that the metrics jobs of those pairs would."""
    snapshot = plan.published.folder
    runs = _by_pair((snapshot / "runs.csv").read_text("utf-8").splitlines())
    steps = _by_pair(gzip.decompress((snapshot / "steps.csv.gz").read_bytes()).decode().splitlines())
    for point, method in plan.scored_pairs():
        pair = plan.points[point].study, plan.points[point].label, method
        scored = {"runs": runs[pair], "steps": steps[pair], "source": orders.source(plan, point, method)}
        write_atomically(Path(plan.metrics_file(point, method)), json.dumps(scored).encode())


def _by_pair(lines: Iterable[str]) -> Rows:
    """The cells stay text, so they are written again just as they were."""
    rows: Rows = defaultdict(list)
    for row in csv.DictReader(lines):
        rows[row["study"], row["point"], row["method"]].append({key: cell for key, cell in row.items() if cell})
    return rows


if __name__ == "__main__":
    reuse_scores(Request(**json.loads(sys.argv[1])).plan(Path(sys.argv[2])))
