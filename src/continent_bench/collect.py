"""Gather every job's metrics into runs.csv and steps.csv, and record the config beside them."""

import json
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from continent_bench.files import write_atomically

RUN = ["study", "experiment", "source", "mechanism", "noise", "d", "seed", "method", "aggregate"]
SCORES = ["shd_norm", "sid_norm", "f1", "models"]
CONTEXTS = ["true_models", "exact_partition", "model_shd_norm"]
HELD_OUT = ["held_out_shd_norm", "held_out_sid_norm", "held_out_f1"]
COLUMNS = {
    "runs": [*RUN, "status", *SCORES, "seconds", *CONTEXTS, *HELD_OUT, "f1_reversed"],
    "steps": [*RUN, "episode", *SCORES, *CONTEXTS],
}


def collect(metrics: Iterable[str], record: str, folder: Path) -> None:
    jobs = [json.loads(Path(path).read_text()) for path in metrics]
    for name, columns in COLUMNS.items():
        table = pd.DataFrame([row for job in jobs for row in job[name]], columns=columns)
        write_atomically(folder / f"{name}.csv", table.to_csv(index=False, float_format="%.5g").encode())
    write_atomically(folder / "config.json", json.dumps(json.loads(record), indent=1).encode())
