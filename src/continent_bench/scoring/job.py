"""The metrics job: score every run of one method at one point of a study."""

import json
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from continent.storage.atomic import write_atomically
from continent_bench.running import status
from continent_bench.running.store import read_packed
from continent_bench.scoring.rows import Record, score_run
from continent_bench.scoring.variants import best_variants, with_variant
from continent_bench.streams.batches import seed_range

Part = tuple[str, str, str]  # a batch of seeds, the file with its graphs, and the file with their truth


def score(columns: Record, parts: list[Part], plugin_folder: str = "") -> dict[str, list[Record]]:
    """The rows of runs.csv and of steps.csv. Each begins with the given `columns`."""
    asked = [(result, truth) for result, truth in paired(parts) if result["status"] != status.NOT_ASKED_FOR]
    variants = best_variants(asked)
    runs: list[Record] = []
    steps: list[Record] = []
    for result, truth in asked:
        variant = variants[truth["run"]["d"]]
        run_rows, step_rows = score_run(with_variant(result, variant), truth, plugin_folder)
        origin = {key: result.get(key) for key in ("commit", "processor")}
        runs += [columns | row | origin | {"variant": variant} for row in run_rows]
        steps += [columns | row for row in step_rows]
    return {"runs": runs, "steps": steps}


def paired(parts: list[Part]) -> Iterator[tuple[Record, Record]]:
    """Each run's result with its truth."""
    for seeds, graphs, truth in parts:
        yield from zip(records(graphs, seeds), records(truth, seeds), strict=True)


def records(file: str, seeds: str) -> list[Record]:
    """A job's file holds just its batch. A snapshot's is packed, and holds all seeds."""
    if not file.endswith(".gz"):
        return json.loads(Path(file).read_text())
    return [record for record in _unpacked(file) if record["run"]["seed"] in seed_range(seeds)]


@cache
def _unpacked(file: str) -> list[Record]:
    return read_packed(Path(file))


if __name__ == "__main__":
    order, output = json.loads(sys.argv[1]), Path(sys.argv[2])  # `orders.scoring` makes the order
    scored = score(order["columns"], order["parts"], order["plugin_folder"])
    write_atomically(output, json.dumps(scored | {"source": order["source"]}).encode())
