"""From a data frame to rows of numbers."""

from typing import TYPE_CHECKING

import numpy as np

from continent_bench.answers import Rows

if TYPE_CHECKING:
    import pandas as pd


def coded(table: "pd.DataFrame") -> tuple[Rows, list[int]]:
    """Levels become integer codes, in alphabetical order. Also the columns that hold such codes."""
    numeric = table.select_dtypes("number").columns
    rows = np.empty(table.shape)
    categorical = []
    for place, name in enumerate(table.columns):
        if name in numeric:
            rows[:, place] = table[name].to_numpy(float)
        else:
            _, rows[:, place] = np.unique(table[name].to_numpy(str), return_inverse=True)
            categorical.append(place)
    return rows, categorical
