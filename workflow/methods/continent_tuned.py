"""The default under other tuned numbers: EPISODES GRAPH SETTINGS. Each setting is a field of `Tuning`."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from continent.core import tuning


def main(episodes: str, graph: str, settings: str) -> None:
    given = json.loads(Path(settings).read_text())
    _, categorical = given.pop("seed"), given.pop("categorical", None) or []
    numbers = {name: tuple(value) if isinstance(value, list) else value for name, value in given.items()}
    tuning.TUNING = replace(tuning.TUNING, **numbers)
    from continent import Continent  # only now, since kernels are compiled with some of the numbers

    rows = pd.read_csv(episodes, float_precision="round_trip")
    tables = [own.drop(columns="episode") for _, own in rows.groupby("episode")]
    model = Continent(categorical=categorical).fit(tables)
    probabilities = model.probabilities_.to_numpy().round(2)
    firm = np.array(model.variables_)[np.argwhere(probabilities >= tuning.TUNING.firm)]
    answer = {"graphs": [list(model.graph_.edges)], "firm": firm.tolist(), "probabilities": probabilities.tolist()}
    Path(graph).write_text(json.dumps(answer))


if __name__ == "__main__":
    main(*sys.argv[1:])
