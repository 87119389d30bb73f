"""A few numbers that change with any value of a stream, but not with its rounding. Each stored run has those."""

import hashlib
import json
from typing import Any

import numpy as np

from continent_bench.streams.archive import Given

LAYOUT_DIGITS = 24
# Another processor may round the last digits of simulated rows otherwise. That moves a sketch far less than this, and
# an edit to a single value moves it far more.
SAME_SKETCH = 1e-6
GAP = np.pi  # stands for a gap; no measured value is just that


def sketch(given: Given) -> dict[str, Any]:
    rows = np.nan_to_num(np.vstack([*given.episodes, *given.held_out]), nan=GAP)
    sizes = np.abs(rows).mean(axis=0)
    sizes[sizes == 0] = 1
    values = (rows / sizes).ravel()
    places = np.arange(len(values))
    sums = [values @ np.cos(places), values @ np.sin(places), np.log(sizes) @ (1 + np.arange(len(sizes)))]
    shapes = [[rows.shape for rows in part] for part in (given.episodes, given.held_out)]
    layout = hashlib.sha256(json.dumps([shapes, given.categorical]).encode()).hexdigest()[:LAYOUT_DIGITS]
    return {"layout": layout, "sums": [round(float(total), 8) for total in sums]}


def are_alike(first: dict[str, Any], second: dict[str, Any]) -> bool:
    return first["layout"] == second["layout"] and np.allclose(first["sums"], second["sums"], rtol=0, atol=SAME_SKETCH)
