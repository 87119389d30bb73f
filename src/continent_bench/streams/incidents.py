"""The data job for incidents. It is apart from the other two, whose code is in the stamps of all their streams."""

import json
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np

from continent.storage.atomic import write_atomically
from continent_bench.settings.schema import Experiment
from continent_bench.sources.incidents import Incident
from continent_bench.sources.known import runs, source_of
from continent_bench.sources.source import Run
from continent_bench.streams.archive import write_streams
from continent_bench.streams.batches import seed_range
from continent_bench.streams.flaws import with_flaws
from continent_bench.streams.stream import Stream, Truth


def incident_stream(design: Experiment, run: Run) -> tuple[Stream, list[int]]:
    """The stream and its origins. The rows keep their order. The columns are shuffled, so a tie favours none."""
    rng = run.generator()
    incident = source_of(design).load(design, run, rng)
    if not isinstance(incident, Incident):
        raise TypeError(f"expected an Incident from the source, got {type(incident).__name__}")
    order = rng.permutation(run.d)
    place = np.argsort(order).tolist()  # where each column goes
    episodes = [rows.take(order, axis=1) for rows in incident.episodes]
    categorical = sorted(place[column] for column in incident.categorical)
    stream = Stream(episodes, Truth([], None, None, weight=incident.weight), categorical=categorical)
    return with_flaws(stream, design, rng), sorted(place[column] for column in incident.origins)


def main(settings: str, seeds: str, episodes_file: str, truth_file: str) -> None:
    design = Experiment(**json.loads(settings))
    made = {run: incident_stream(design, run) for seed in seed_range(seeds) for run in runs(design, seed)}
    write_streams([stream for stream, _ in made.values()], Path(episodes_file))
    truths = [
        asdict(stream.truth) | {"origins": origins, "run": asdict(run)} for run, (stream, origins) in made.items()
    ]
    write_atomically(Path(truth_file), json.dumps(truths).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
