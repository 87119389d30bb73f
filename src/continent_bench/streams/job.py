"""The two data jobs: `rows ORDER ROWS`, and `episodes ORDER ROWS EPISODES TRUTH`.

The truth goes to a file of its own, which no method is given.
"""

import json
import pickle
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from continent.storage.atomic import write_atomically
from continent_bench.answers import to_edges
from continent_bench.settings.schema import Experiment
from continent_bench.sources.known import runs
from continent_bench.streams import make
from continent_bench.streams.archive import write_streams
from continent_bench.streams.batches import seed_range


def rows(order: dict[str, Any], rows_file: Path) -> None:
    design = Experiment(**order["settings"])
    batch = [make.graph_and_rows(design, run) for seed in seed_range(order["seeds"]) for run in runs(design, seed)]
    write_atomically(rows_file, pickle.dumps(batch))


def episodes(order: dict[str, Any], rows_file: Path, episodes_file: Path, truth_file: Path) -> None:
    design = Experiment(**order["settings"])
    streams = {drawn.run: make.episodes(design, drawn) for drawn in pickle.loads(rows_file.read_bytes())}
    write_streams(list(streams.values()), episodes_file, order["stamps"])
    truths = [asdict(stream.truth) | {"run": asdict(run)} for run, stream in streams.items()]
    write_atomically(truth_file, json.dumps(truths, default=to_edges).encode())


if __name__ == "__main__":
    stage, order, *files = sys.argv[1:]
    job: Any = {"rows": rows, "episodes": episodes}[stage]
    job(json.loads(order), *map(Path, files))
