"""Gather every job's metrics into runs.csv and steps.csv, and record the config beside them.

As a job, it reads the config from the first line of its input, and a metrics file's path from each further line.
"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from continent.storage.atomic import write_atomically

RUN = ["study", "experiment", "source", "mechanism", "noise", "d", "seed", "method", "aggregate"]
SCORES = ["shd_norm", "sid_norm", "f1", "models"]
CONTEXTS = ["true_models", "exact_partition", "model_shd_norm"]
HELD_OUT = ["held_out_shd_norm", "held_out_sid_norm", "held_out_f1"]
COLUMNS = {
    "runs": [*RUN, "status", *SCORES, "seconds", *CONTEXTS, *HELD_OUT, "f1_reversed"],
    "steps": [*RUN, "episode", *SCORES, *CONTEXTS],
}
FLOAT_FORMAT = "%.5g"  # more digits than any figure or table shows


def collect(metrics: Iterable[str], record: str, folder: Path) -> None:
    jobs = [json.loads(Path(path).read_text()) for path in metrics]
    for name, columns in COLUMNS.items():
        rows = [row for job in jobs for row in job[name]]
        text = pd.DataFrame(rows, columns=columns).to_csv(index=False, float_format=FLOAT_FORMAT)
        write_atomically(folder / f"{name}.csv", text.encode())
    indented = json.dumps(json.loads(record), indent=1)
    write_atomically(folder / "config.json", indented.encode())


if __name__ == "__main__":
    config, *files = sys.stdin.read().splitlines()
    collect(files, config, Path())
