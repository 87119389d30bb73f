"""Curves along a swept setting, which may be an experiment's or a method's."""

import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from continent_bench.figures.comparison import coverage, metrics_that_apply, numbers, scored
from continent_bench.figures.means import estimate, metric_named
from continent_bench.figures.results import Results
from continent_bench.figures.style import TWINS, Plate, dodge, error_bars, legend, limits, look, method_legend, panels

PANEL_HEIGHT = 1.8  # inches
GAP = 0.08  # between the panels, so that no title reads as the label of the axis above it
GROUP_WIDTH = 0.35  # of the space between two values: enough to tell the intervals apart
TITLE_LETTERS = 55  # as many as fit over a panel


class Curves(NamedTuple):
    """What one panel shows. Its rows say on which `curve` they lie, and at which `value`."""

    title: str
    setting: str
    values: list[str]
    metric: str
    rows: pd.DataFrame


def of_experiments(results: Results, rows: pd.DataFrame, width: float, metric: str = "") -> Plate:
    """A curve per method."""
    sets = [own for study in results.studies() for own in _experiment(results, rows[rows.study == study], metric)]
    plate = _plate(results, sets, width)
    method_legend(plate.figure, results, results.methods(rows))
    return plate


def _experiment(results: Results, rows: pd.DataFrame, metric: str) -> Iterator[Curves]:
    """Each combination of the other swept settings gets its own panel."""
    study = rows.study.iloc[0]
    sweep = results.design(study)["sweep"]
    setting, rows = _along_longest(rows, {key: rows[key] for key in sweep})
    values = _in_order(list(rows.value.unique()), sweep[setting])
    for held, own in rows.groupby("held"):
        title = results.title(study, str(held))
        own = own.assign(curve=own.method, place=f"{title}, {setting}=" + own.value)
        yield Curves(title, setting, values, metric or metrics_that_apply(rows)[0], own)


def of_a_method(results: Results, rows: pd.DataFrame, width: float, metric: str = "") -> Plate:
    """A panel per experiment, and a curve for each combination of the other swept settings."""
    entries = {method: results.config["method"][method]["sweep"] for method in results.methods(rows)}
    keys = next(iter(entries.values()))
    columns = {key: rows.method.map({name: str(own[key][0]) for name, own in entries.items()}) for key in keys}
    setting, rows = _along_longest(rows, columns)
    values = _in_order(list(rows.value.unique()), [own[setting][0] for own in entries.values()])
    sets = []
    for study in results.studies():
        own = rows[rows.study == study].assign(curve=rows.held, place=results.title(study))
        sets.append(Curves(results.title(study), setting, values, metric or metrics_that_apply(own)[0], own))
    plate = _plate(results, sets, width)
    legend(plate.figure, plate.figure.axes[0].get_legend_handles_labels()[0])
    return plate


def _along_longest(rows: pd.DataFrame, columns: dict[str, pd.Series]) -> tuple[str, pd.DataFrame]:
    """The setting with the most values runs along the axis. The rows get its `value`, and the others' as `held`."""
    texts = pd.DataFrame(columns).map(_as_text)
    setting = str(texts.nunique().idxmax())
    held = [", ".join(f"{key}={row[key]}" for key in row if key != setting) for row in texts.to_dict("records")]
    return setting, rows.assign(value=texts[setting], held=held)


def _as_text(value: Any) -> str:
    """A whole number is read back as a float if other studies leave its column empty."""
    return str(value).removesuffix(".0")


def _in_order(values: list[str], listed: list[Any]) -> list[str]:
    """Numbers rise. Text keeps the order in which the sweep lists it."""
    try:
        return sorted(values, key=float)
    except ValueError:
        ranks = {_as_text(value): rank for rank, value in enumerate(listed)}
        return sorted(values, key=lambda value: ranks.get(value, len(ranks)))


def _plate(results: Results, sets: list[Curves], width: float) -> Plate:
    figure, column = panels(len(sets), 1, width, PANEL_HEIGHT, gridspec_kw={"hspace": GAP})
    drawn = []
    for [axes], curves in zip(column, sets):
        _panel(axes, results, curves)
        counted = scored(curves.rows, curves.metric).assign(setting=curves.setting)
        drawn.append(numbers(counted, curves.metric, ["held", "setting", "value"]))
    return Plate(figure, coverage(results, pd.concat([curves.rows for curves in sets]), sets[0].metric), drawn)


def _panel(axes: Axes, results: Results, curves: Curves) -> None:
    counted = scored(curves.rows, curves.metric)
    by_curve = counted.groupby("curve")
    places = np.arange(len(curves.values))
    drawn = {counted.curve[counted.method == method].iloc[0]: method for method in results.methods(counted)}
    for rank, (curve, method) in enumerate(drawn.items()):
        own = by_curve.get_group(curve)
        estimates = [estimate(own[own.value == value], curves.metric) for value in curves.values]
        shifted = places + dodge(rank, len(drawn), GROUP_WIDTH)
        line = {"ls": "--" if method in TWINS else "-", "lw": 0.8, "zorder": 3 - rank / len(drawn), "label": curve}
        error_bars(axes, list(shifted), estimates, **line, **look(results, method))
    axes.set_title(textwrap.fill(curves.title, TITLE_LETTERS))
    axes.set(xlabel=curves.setting, ylabel=metric_named(curves.metric).label)
    axes.set_ylim(*limits(curves.metric))
    axes.set_xticks(places, curves.values)
