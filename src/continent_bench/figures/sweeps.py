"""Curves along a swept setting, which may be an experiment's or a method's."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D

from continent_bench.figures import by_method
from continent_bench.figures.captions import in_words
from continent_bench.figures.comparison import by_study, coverage, metrics_that_apply, numbers, scored
from continent_bench.figures.looks import TWINS, look
from continent_bench.figures.means import Estimate, estimate, metric_named
from continent_bench.figures.results import Results
from continent_bench.figures.style import (
    COLUMN,
    GREY,
    LINE,
    Y_AXIS,
    Plate,
    error_bars,
    in_groups,
    in_rows,
    limits,
    method_legend,
    side_by_side,
    stack,
    wrapped,
)

PANEL_HEIGHT = 1.25  # inches, with its labels
ACROSS = 4  # panels, on the width of a page
GROUP_WIDTH = 0.8  # of the space between two values
MOST_CURVES = 4  # in a panel: more cannot be followed where they cross
ECHO: dict[str, Any] = {"lw": 2.5, "alpha": 0.25, "zorder": 1}  # the focus, behind the curves of other methods


class Curves(NamedTuple):
    """What a column of panels shows. Its rows say at which `value` they lie."""

    title: str
    setting: str
    values: list[str]
    metric: str
    rows: pd.DataFrame

    def estimates(self, rows: pd.DataFrame) -> list[Estimate]:
        return [estimate(rows[rows.value == value], self.metric) for value in self.values]


def of_experiments(results: Results, rows: pd.DataFrame, width: float, metric: str = "") -> Plate:
    """A curve per method, and a row of panels for every few methods."""
    sets = [own for study in results.studies() for own in _experiment(results, rows[rows.study == study], metric)]
    blocks = in_rows(sets, ACROSS if width > COLUMN else 1)
    room = (width - Y_AXIS) / len(blocks[0]) / max(len(curves.values) for curves in sets)
    few = in_rows(results.methods(rows), MOST_CURVES)
    fitting = in_groups(results, results.methods(rows), GROUP_WIDTH * room)
    groups = max(fitting, few, key=len)
    focus = results.config["focus"]

    figure, bands = stack(width, [PANEL_HEIGHT] * len(blocks) * len(groups))
    for band, (block, methods) in zip(bands, product(blocks, groups)):
        echoed = [focus] * (focus in groups[0] and focus not in methods)
        for axes, curves in zip(_panels(band, block, width), block):
            counted = scored(curves.rows, curves.metric)
            places = range(len(curves.values))
            for method, style in side_by_side(axes, results, methods).items():
                line = {"ls": "--" if method in TWINS else "-", "lw": 1.4 if method == focus else 0.8}
                error_bars(axes, places, curves.estimates(counted[counted.method == method]), **line, **style)
            for method in echoed:
                means = [own.mean for own in curves.estimates(counted[counted.method == method])]
                axes.plot(places, means, color=look(results, method)["color"], **ECHO)
            axes.set_ylim(*limits(curves.metric))
        keys = [Line2D([], [], color=look(results, own)["color"], label=results.label(own), **ECHO) for own in echoed]
        method_legend(band, results, methods, keys)
    return Plate(figure, *_notes_and_numbers(results, sets))


def _experiment(results: Results, rows: pd.DataFrame, metric: str) -> Iterator[Curves]:
    """Each combination of the other swept settings gets its own panel."""
    study = rows.study.iloc[0]
    sweep = results.design(study)["sweep"]
    setting, rows = _along_longest(rows, {key: rows[key] for key in sweep})
    values = _in_order(list(rows.value.unique()), sweep[setting])
    for held, own in rows.groupby("held"):
        title = results.title(study, _spelt_out(str(held)))
        where = title if title == in_words(setting) else f"{title}, {in_words(setting).lower()}"
        own = own.assign(place=f"{where} = " + own.value)
        yield Curves(title, setting, values, metric or metrics_that_apply(rows)[0], own)


def of_a_method(results: Results, rows: pd.DataFrame, width: float, metric: str = "") -> Plate:
    """A panel per experiment and combination of the other swept settings."""
    entries = {method: results.config["method"][method]["sweep"] for method in results.methods(rows)}
    keys = next(iter(entries.values()))
    columns = {key: rows.method.map({name: str(own[key][0]) for name, own in entries.items()}) for key in keys}
    setting, rows = _along_longest(by_study(results, rows), columns)
    values = _in_order(list(rows.value.unique()), [own[setting][0] for own in entries.values()])

    blocks = []
    for held, alike in rows.groupby("held"):
        sets = []
        for study in results.studies(list(alike.study.unique())):
            own, title = alike[alike.study == study], results.title(study, _spelt_out(str(held)))
            sets.append(Curves(title, setting, values, metric or metrics_that_apply(own)[0], own))
        blocks += in_rows(sets, ACROSS if width > COLUMN else 1)
    are_numbers = pd.to_numeric(rows.value, errors="coerce").notna().all()
    figure = (_along_numbers if are_numbers else _by_word)(results, blocks, width)
    return Plate(figure, *_notes_and_numbers(results, [curves for block in blocks for curves in block]))


def _along_numbers(results: Results, blocks: list[list[Curves]], width: float) -> Figure:
    figure, bands = stack(width, [PANEL_HEIGHT + LINE] * len(blocks))
    for band, block in zip(bands, blocks):
        for axes, curves in zip(_panels(band, block, width), block):
            estimates = curves.estimates(scored(curves.rows, curves.metric))
            axes.plot([own.mean for own in estimates], color=GREY, lw=0.6)
            for method, value in dict(zip(curves.rows.method, curves.rows.value)).items():
                place = curves.values.index(value)
                error_bars(axes, [place], [estimates[place]], gid=method, **look(results, method))
            axes.set_ylim(*limits(curves.metric))
    return figure


def _by_word(results: Results, blocks: list[list[Curves]], width: float) -> Figure:
    """Words have no order for a curve to follow, so each gets a line."""
    rows = pd.concat([curves.rows for block in blocks for curves in block])
    names = dict(zip(rows.method, rows.value.map(_spelt_out)))
    grid = [[by_method.Panel(own.rows, own.metric, own.title) for own in block] for block in blocks]
    figure = by_method.figure(results, grid, width, names.__getitem__)
    for band, [first, *_] in zip(figure.subfigs, blocks):
        band.axes[0].set_ylabel(in_words(first.setting))
    return figure


def _along_longest(rows: pd.DataFrame, columns: dict[str, pd.Series]) -> tuple[str, pd.DataFrame]:
    """The setting with the most values runs along the axis. The rows get its `value`, and the others' as `held`."""
    texts = pd.DataFrame(columns).map(_as_text)
    setting = str(texts.nunique().idxmax())
    held = [", ".join(f"{key}={row[key]}" for key in row if key != setting) for row in texts.to_dict("records")]
    return setting, rows.assign(value=texts[setting], held=held)


def _as_text(value: Any) -> str:
    """A whole number is read back as a float if other studies leave its column empty."""
    return str(value).removesuffix(".0")


def _spelt_out(held: str) -> str:
    return held.replace("_", " ").replace("=", " ")


def _in_order(values: list[str], listed: list[Any]) -> list[str]:
    """Numbers rise. Text keeps the order in which the sweep lists it."""
    try:
        return sorted(values, key=float)
    except ValueError:
        ranks = {_as_text(value): rank for rank, value in enumerate(listed)}
        return sorted(values, key=lambda value: ranks.get(value, len(ranks)))


def _panels(band: SubFigure, block: list[Curves], width: float) -> list[Axes]:
    """Labelled, but empty. A title that only repeats the axis is left out."""
    is_one_metric = len({curves.metric for curves in block}) == 1
    [row] = band.subplots(1, len(block), sharey=is_one_metric, squeeze=False)
    room = (width - Y_AXIS) / len(block)
    for axes, curves in zip(row, block):
        label = in_words(curves.setting)
        axes.set(title=wrapped(curves.title, room) * (curves.title != label), xlabel=wrapped(label, room))
        axes.set_xticks(range(len(curves.values)), [value.replace("_", "\n") for value in curves.values])
        axes.set_xlim(-0.5, len(curves.values) - 0.5)
        if axes is row[0] or not is_one_metric:
            axes.set_ylabel(wrapped(metric_named(curves.metric).label, PANEL_HEIGHT))
    return list(row)


def _notes_and_numbers(results: Results, sets: list[Curves]) -> tuple[list[str], list[pd.DataFrame]]:
    drawn = []
    for curves in sets:
        counted = scored(curves.rows, curves.metric).assign(setting=curves.setting)
        drawn.append(numbers(counted, curves.metric, ["held", "setting", "value"]))
    return coverage(results, pd.concat([curves.rows for curves in sets]), sets[0].metric), drawn
