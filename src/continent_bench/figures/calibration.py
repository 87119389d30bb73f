"""Claimed against observed probability, for the methods that give each pair one."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from continent_bench.figures.comparison import listed
from continent_bench.figures.looks import look
from continent_bench.figures.results import Results
from continent_bench.figures.style import GREY, UNIT_RANGE, Plate, blank, panels, wrapped
from continent_bench.scoring.claims import BINS, COLUMNS

PANEL_HEIGHT = 2.4  # inches
NONE = "No method gave probabilities."


def chosen(results: Results, rows: pd.DataFrame) -> pd.DataFrame:
    """The runs that gave probabilities."""
    return rows[rows.reindex(columns=[pairs for pairs, _, _ in COLUMNS]).notna().any(axis=1)]


def draw(results: Results, rows: pd.DataFrame, width: float) -> Plate:
    """A panel per method, from the runs that were `chosen`."""
    bins = pooled(rows)
    methods = results.methods(bins)
    if not methods:
        return Plate(blank(NONE, width), [NONE], [bins])
    figure, column = panels(len(methods), 1, width, PANEL_HEIGHT)
    for [axes], method in zip(column, methods):
        _panel(axes, results, method, bins[bins.method == method])
        weight = "bold" if method == results.config["focus"] else "normal"
        axes.text(
            0.03, 0.97, wrapped(results.label(method), width / 2), transform=axes.transAxes, va="top", weight=weight
        )

    counts = [f"{results.label(method)} {(rows.method == method).sum()}" for method in methods]
    silent = [method for method in results.methods(results.runs) if method not in methods]
    notes = [f"Runs pooled: {'; '.join(counts)}.", f"No probabilities from: {listed(results, silent)}." * bool(silent)]
    return Plate(figure, [*notes, results.failures(results.runs[results.runs.method.isin(methods)])], [bins])


def pooled(rows: pd.DataFrame) -> pd.DataFrame:
    """A row per method and bin that has pairs. Each run counts by its pairs in that bin."""
    lines = []
    for number, columns in enumerate(COLUMNS, 1):
        given = rows.reindex(columns=["method", *columns]).dropna()
        for method, own in given.groupby("method"):
            pairs, *shares = (own[column].astype(float) for column in columns)
            lines.append((method, number, int(pairs.sum()), *(np.average(share, weights=pairs) for share in shares)))
    return pd.DataFrame(lines, columns=["method", "bin", "pairs", "claimed", "observed"])


def _panel(axes: Axes, results: Results, method: str, bins: pd.DataFrame) -> None:
    axes.plot([0, 1], [0, 1], color=GREY, ls=":", lw=0.7)
    axes.plot(bins.claimed, bins.observed, clip_on=False, gid=method, **look(results, method))
    axes.set(xlabel="Claimed probability", ylabel="Share that are true edges", xlim=UNIT_RANGE, ylim=UNIT_RANGE)
    axes.set_xticks(np.linspace(0, 1, BINS + 1))
    above = axes.secondary_xaxis("top")
    above.set_ticks((bins["bin"] - 0.5) / BINS, [f"{pairs:,}" for pairs in bins.pairs])
    above.set_xlabel("Ordered pairs in the bin")
    above.tick_params(length=0)
    above.spines[:].set_visible(False)
