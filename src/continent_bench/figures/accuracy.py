"""Figures 2, 3 and 6 and their like: SHD against SID, and orientation F1 by graph size or by method."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from continent_bench.figures import by_method, captions, overview, sweeps
from continent_bench.figures.catalogue import Kind, Target, targets
from continent_bench.figures.comparison import Comparison, compare, gaps, metrics_that_apply, runs_in_words
from continent_bench.figures.means import METRICS, estimate, tally
from continent_bench.figures.results import Results
from continent_bench.figures.style import (
    UNIT_RANGE,
    Plate,
    dodge,
    error_bars,
    headline,
    legend_rows,
    look,
    method_legend,
    panels,
)

KINDS = (Kind.STUDY, Kind.OVERVIEW, Kind.SWEEP)
PANEL_HEIGHT = 2.2  # inches
GROUP_WIDTH = 0.9  # of the space between two sizes
TOP_LAYER = 20  # the first method is drawn over the others


def plates(results: Results) -> Iterator[Plate]:
    for target in targets(results.config, results.pairs()):
        if target.kind in KINDS:
            yield from plates_of(target, results.only(target.needs))


def plates_of(target: Target, results: Results) -> Iterator[Plate]:
    """The figure of one stem's experiments, once for each way of combining graphs."""
    by_episode = [results.design(study)["change"] == "networks" for study in results.studies()]
    for stem, suffix in target.variants.items():
        variant = captions.VARIANTS[suffix]
        rows = results.pick(*variant.preferred)
        how = [] if all(by_episode) else [variant.note]
        if any(by_episode):
            how.append(captions.BY_EPISODE)
        figure, notes = _figure(target.kind, results, rows)
        footer = " ".join([*how, "Means with 95% intervals over runs."])
        yield Plate(stem, figure, target.caption, (footer, *notes, *gaps(results, rows)))


def _figure(kind: Kind, results: Results, rows: pd.DataFrame) -> tuple[Figure, list[str]]:
    if kind is Kind.SWEEP:
        return sweeps.draw(results, rows), []
    if kind is Kind.OVERVIEW:
        return overview.draw(results, rows), [overview.KEY]
    title = results.title(rows.study.iloc[0])
    main, *others = metrics_that_apply(rows)
    if main != "f1":
        weights = ["Runs count by their weights."] if rows.weight.nunique() > 1 else []
        return by_method.draw(results, rows, title), weights
    records = [_record(results, rows, metric) for metric in others if METRICS[metric].counted_by]
    return draw(results, rows, title), [_coverage(results, rows), *records]


def draw(results: Results, rows: pd.DataFrame, title: str) -> Figure:
    """A row of panels per comparison."""
    methods = results.methods(rows)
    sizes = sorted(set(rows.d))
    comparisons = compare(rows, "f1", "d")
    if len(sizes) > 1:
        figure, grid = panels(len(comparisons), 2, PANEL_HEIGHT, legend_rows(len(methods)), width_ratios=[1, 1.8])
        method_legend(figure, results, methods)
    else:
        height = max(PANEL_HEIGHT, by_method.INCHES_PER_METHOD * len(methods))
        figure, grid = panels(len(comparisons), 2, height, legend_rows=0)
        figure.subplots_adjust(wspace=0.6)  # the methods' names stand between the panels
    for (left, right), comparison in zip(grid, comparisons):
        _distances(left, results, comparison)
        if len(sizes) > 1:
            _by_size(right, results, comparison, sizes)
        else:
            by_method.panel(right, results, rows, comparison, "f1")
        if len(comparisons) > 1:
            right.set_title(f"{comparison.heading}: {comparison.count} a point")
    headline(figure, title if len(sizes) > 1 else f"{title}, d = {sizes[0]}")
    return figure


def _distances(axes: Axes, results: Results, comparison: Comparison) -> None:
    rows = comparison.across_places()
    for rank, method in enumerate(results.methods(rows)):
        own = rows[rows.method == method]
        shd = estimate(own, "shd_norm")
        sid = estimate(own, "sid_norm")
        layer = TOP_LAYER - rank / len(rows)
        axes.errorbar(sid.mean, shd.mean, shd.bar, sid.bar, elinewidth=0.7, zorder=layer, **look(results, method))
    axes.set(xlabel="Normalised SID", ylabel="Normalised SHD", xlim=UNIT_RANGE, ylim=UNIT_RANGE)


def _by_size(axes: Axes, results: Results, comparison: Comparison, sizes: list[int]) -> None:
    methods = results.methods(comparison.rows)
    places = np.arange(len(sizes))
    for rank, method in enumerate(methods):
        own = comparison.rows[comparison.rows.method == method]
        estimates = [estimate(own[own.d == d], "f1") for d in sizes]
        shifted = places + dodge(rank, len(methods), GROUP_WIDTH)
        error_bars(axes, list(shifted), estimates, ls="", **look(results, method))
    axes.set(xlabel="Variables d", ylabel="Orientation F1", xlim=(-0.5, len(sizes) - 0.5), ylim=UNIT_RANGE)
    axes.set_xticks(places, [str(d) for d in sizes])
    axes.grid(False, axis="x")
    for border in places[:-1] + 0.5:
        axes.axvline(border, color="#CCCCCC", lw=0.6)


def _coverage(results: Results, rows: pd.DataFrame) -> str:
    """How many runs a point averages, in each row of panels."""
    comparisons = compare(rows, "f1", "d")
    names = ["Above, each", "Below, each"] if len(comparisons) > 1 else ["Each"]
    sentences = []
    for name, comparison in zip(names, comparisons):
        if comparison.rows.empty:
            continue
        if rows.d.nunique() == 1:
            sentences.append(f"{name} point averages {comparison.count}.")
            continue
        pooled = comparison.across_places()
        total = runs_in_words(len(pooled) // max(pooled.method.nunique(), 1))
        sentence = f"{name} point averages {comparison.count} on the right, and {total} of all sizes on the left"
        lacking = comparison.rows.drop(pooled.index)
        if len(lacking):
            sentence += f" (without {'; '.join(map(results.label, results.methods(lacking)))}, for want of a size)"
        sentences.append(f"{sentence}.")
    return " ".join(sentences)


def _record(results: Results, rows: pd.DataFrame, metric: str) -> str:
    judged = rows[rows[metric].notna()]
    parts = []
    for method in results.methods(judged):
        parts.append(f"{results.label(method)} {tally(judged[judged.method == method], metric)}")
    return f"{METRICS[metric].label}, over each method's finished runs: {'; '.join(parts)}."
