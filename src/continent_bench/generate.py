"""The data job: write a batch's streams for the methods, and their truth to a file that no method is given."""

import io
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from continent_bench.files import write_atomically
from continent_bench.schema import Experiment
from continent_bench.sources import runs, seed_range, stream


def main(settings: str, seeds: str, episodes_file: str, truth_file: str) -> None:
    design = Experiment(**json.loads(settings))
    arrays: dict[str, Any] = {}
    truths = []
    for k, run in enumerate(run for seed in seed_range(seeds) for run in runs(design, seed)):
        made = stream(design, run)
        arrays |= {f"{k}/episode/{e}": rows for e, rows in enumerate(made.episodes)}
        arrays |= {f"{k}/held_out/{e}": rows for e, rows in enumerate(made.held_out)}
        truths.append(asdict(made.truth) | {"run": asdict(run)})
    np.savez(buffer := io.BytesIO(), **arrays)
    write_atomically(Path(episodes_file), buffer.getvalue())
    write_atomically(Path(truth_file), json.dumps(truths, default=lambda graph: np.argwhere(graph).tolist()).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
