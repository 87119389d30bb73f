"""The data job for time series. It is apart from job.py, whose code is in the stamp of every stream of episodes."""

import json
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from continent.storage.atomic import write_atomically
from continent_bench.answers import Break, Link, to_edges
from continent_bench.settings.schema import Experiment
from continent_bench.sources.known import runs, source_of
from continent_bench.sources.series import Series
from continent_bench.sources.source import Run
from continent_bench.streams.archive import write_streams
from continent_bench.streams.batches import seed_range
from continent_bench.streams.flaws import with_flaws
from continent_bench.streams.stream import Stream, Truth


@dataclass(frozen=True)
class Timing:
    """The part of the truth that only a series has. `Series` describes the fields."""

    links: list[Link] | None
    breaks: list[Break] | None
    break_rows: list[tuple[int, int]] | None
    tolerance: int


def series_stream(design: Experiment, run: Run) -> tuple[Stream, Timing]:
    """The rows keep their order, and the columns are shuffled."""
    rng = run.generator()
    series = source_of(design).load(design, run, rng)
    if not isinstance(series, Series):
        raise TypeError(f"expected a Series from the source, got {type(series).__name__}")
    order = rng.permutation(run.d)
    place = np.argsort(order).tolist()  # where each column goes
    graph = None if series.graph is None else series.graph[np.ix_(order, order)]
    truth = Truth([] if graph is None else [graph], None, graph, weight=series.weight)
    episodes = [rows.take(order, axis=1) for rows in series.episodes]
    stream = Stream(episodes, truth, categorical=sorted(place[column] for column in series.categorical))
    links = series.links and [Link(place[cause], place[effect], lag) for cause, effect, lag in series.links]
    breaks = series.breaks and [Break(episode, row, place[variable]) for episode, row, variable in series.breaks]
    return with_flaws(stream, design, rng), Timing(links, breaks, series.break_rows, series.tolerance)


def main(settings: str, seeds: str, episodes_file: str, truth_file: str) -> None:
    design = Experiment(**json.loads(settings))
    made = {run: series_stream(design, run) for seed in seed_range(seeds) for run in runs(design, seed)}
    write_streams([stream for stream, _ in made.values()], Path(episodes_file))
    truths = [
        asdict(stream.truth) | {"timing": asdict(timing), "run": asdict(run)} for run, (stream, timing) in made.items()
    ]
    write_atomically(Path(truth_file), json.dumps(truths, default=to_edges).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
