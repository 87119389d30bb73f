"""TOPIC (Xu, Mameche and Vreeken, 2025; causalchange) on all rows pooled: EPISODES GRAPH SETTINGS"""

import json
import sys
import time
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from causalchange import Topic
from causalchange_gam import gam_bits, splines


class Gam:
    """In the place of the library's scorer."""

    def __init__(self, **settings: Any) -> None:
        pass

    def fit(self, rows: np.ndarray) -> None:
        self.columns = np.ascontiguousarray(rows.T)
        self.splines = cache(lambda column: splines(self.columns[column]))

    def local_score(self, j: int, pa: Sequence[int], ret_full_result: bool) -> float:
        return gam_bits(self.columns[j], [self.splines(parent) for parent in pa])


def fit(rows: pd.DataFrame, **settings: Any) -> Topic:
    """The settings are the library's, and so are their defaults."""
    is_plain_gam = settings.get("score_type", "gam") == "gam" and "score_kwargs" not in settings
    with patch("causalchange.scoring.tabular.SCMScore", Gam) if is_plain_gam else nullcontext():
        return Topic(**settings).fit(rows)


def main(episodes: str, graph: str, settings: str) -> None:
    rows = pd.read_csv(episodes).drop(columns="episode")
    start = time.process_time()
    model = fit(rows.loc[:, rows.nunique() > 1], **json.loads(Path(settings).read_text()))
    print(time.process_time() - start, "seconds in the fit")
    pd.DataFrame(list(model.graph_.edges), columns=["cause", "effect"]).to_csv(graph, index=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
