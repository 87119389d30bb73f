"""Linear DAGMA (Bello, Aragam and Ravikumar, 2022; dagma) on all rows pooled: EPISODES ANSWERS SETTINGS"""

import json
import sys
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path

import numpy as np
from dagma.linear import DagmaLinear

# The least weight of an edge. The library's 0.3 is made for its own simulations, so it gets the others too.
THRESHOLDS = (0.3, 0.2, 0.1, 0.05)


def main(episodes: str, answers: str, settings: str) -> None:
    rows = np.loadtxt(episodes, delimiter=",", skiprows=1)[:, 1:]
    varying = np.flatnonzero(np.ptp(rows, axis=0))
    standardised = rows[:, varying] / rows[:, varying].std(axis=0)  # or else the units would decide the order
    options = json.loads(Path(settings).read_text())
    del options["seed"]  # it draws nothing
    thresholds = [options.pop("w_threshold")] if "w_threshold" in options else THRESHOLDS
    with redirect_stderr(StringIO()):  # its progress bar has no switch
        weights = DagmaLinear("l2").fit(standardised, w_threshold=0, **options)

    def answer(threshold: float) -> dict:
        edges = varying[np.argwhere(np.abs(weights) >= threshold)]
        return {"graphs": [[[f"X{cause}", f"X{effect}"] for cause, effect in edges]]}

    first, *others = thresholds
    alternatives = {f"w_threshold={threshold}": answer(threshold) for threshold in others}
    Path(answers).write_text(json.dumps(answer(first) | {"alternatives": alternatives}))


if __name__ == "__main__":
    main(*sys.argv[1:])
