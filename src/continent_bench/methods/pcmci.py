"""PCMCI+ (Runge, 2020; tigramite), with partial correlations of the values or of their normal scores."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from tigramite.data_processing import DataFrame
from tigramite.independence_tests.parcorr import ParCorr
from tigramite.pcmci import PCMCI

from continent_bench.answers import Answer, Rows
from continent_bench.methods._series import MARGINS, at_its_best, coarser, one_table, with_links

EDGES = ("-->", "o-o", "x-x")  # at [cause, effect, lag]; the last two have no direction, and are there both ways
ALPHAS = (1e-2, 1e-3, 1e-5)
# Its tests multiply with the links that survive. On a wide table only strict levels, on normal scores, end in minutes.
WIDE = 20  # variables
WIDE_ALPHAS = (1e-5, 1e-8, 1e-12)
WIDE_MARGINS = {"normal scores": MARGINS["normal scores"]}


def run(
    episodes: list[Rows], seed: int, *, lags: int = 3, alphas: Sequence[float] = (), steps: Sequence[int] = (1, 4, 8)
) -> Answer:
    table, columns = one_table(episodes)
    margins, levels = (WIDE_MARGINS, WIDE_ALPHAS) if len(columns) > WIDE else (MARGINS, ALPHAS)
    answers = {}
    for step, (view, transform) in product(steps, margins.items()):
        if (rows := coarser(table, step, lags)) is None:
            continue
        search = PCMCI(DataFrame(transform(rows)), ParCorr())  # it remembers its tests from one level to the next
        for alpha in alphas or levels:
            found = np.isin(search.run_pcmciplus(tau_max=lags, pc_alpha=alpha)["graph"], EDGES)
            answers[f"step={step}, {view}, alpha={alpha}"] = with_links(found, columns, step, episodes[0].shape[1])
    return at_its_best(answers)
