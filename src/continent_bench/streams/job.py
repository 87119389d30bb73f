"""The data job: write a batch's streams for the methods, and their truth to a file that no method is given."""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from continent.storage.atomic import write_atomically
from continent_bench.answers import to_edges
from continent_bench.settings.schema import Experiment
from continent_bench.sources.known import runs
from continent_bench.streams.archive import write_streams
from continent_bench.streams.batches import seed_range
from continent_bench.streams.make import stream


def main(settings: str, seeds: str, episodes_file: str, truth_file: str) -> None:
    design = Experiment(**json.loads(settings))
    batch = [run for seed in seed_range(seeds) for run in runs(design, seed)]
    streams = [stream(design, run) for run in batch]
    write_streams(streams, Path(episodes_file))
    truths = [asdict(made.truth) | {"run": asdict(run)} for run, made in zip(batch, streams)]
    write_atomically(Path(truth_file), json.dumps(truths, default=to_edges).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
