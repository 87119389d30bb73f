"""One edge's panel: the effect against its cause, with the other causes' parts taken out."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter

from continent.answers.answer import Answer, EdgeAnswer
from continent.answers.responses import Response, response_of
from continent.answers.supported import Supported, Supports
from continent.answers.wording import value_of
from continent.core.network import SMALLEST, Array, Mask
from continent.report.phrases import count
from continent.report.style import (
    FONT,
    NAME_LETTERS,
    NARROW,
    TEXT,
    colour,
    inches,
    mechanism_colour,
    short,
    size_numbers,
    wrapped,
)
from continent.stream.stream import Stream

PANEL_HEIGHT = 3.3  # inches
POINTS = 800  # per panel: more would hide the curves
OUTER_SHARE = 0.005  # of the rows at each end are left out of a panel, as a few far ones would squash the rest
BAND = (0.1, 0.9)  # the quantiles of the rows that a band lies between
BINS = 12  # along the cause: enough for a band to follow a change of spread
LEAST_BIN_ROWS = 30  # fewer give a ragged band
CURVE_POINTS = 30  # at even steps, and as many again at the quantiles, where the rows are
SKEWED = 8  # positive values get a log scale if their top hundredth lies at so many times their median
DECADES = 100  # over a wider range, a log scale has room only for the powers of ten
MOST_LEVELS = 6  # of a categorical effect: more lines cannot be told apart
FEW_VALUES = 6  # a cause with no more is drawn as separate values, since nothing lies between them
JITTER = 0.15  # of the least step between those values, so that their rows do not lie on one line
OVERLAID = 5  # changed mechanisms in a panel: more cannot be told apart
LABEL_LETTERS = 18  # of a name in a legend, so that two fit side by side
KEY_WIDTH = 0.4  # inches beside each label in a legend
OTHER = "#666666"  # a mechanism that has no colour in the change map
LEAST_VALUE_ROWS = 5  # a separate value with fewer is not drawn, as the fit there is a guess
RESHAPED = 0.1  # of two curves' range: if the gap between them varies by so much, it is plain to the eye
LEVEL_LETTERS = 10  # on a line of a level's name
LEVEL_ROOM = 2.6  # inches for an axis's level names; if they need more, they stand upright
RECORDED = "as recorded"


class Variant(NamedTuple):
    """One of a variable's mechanisms, as a panel shows it."""

    supported: Supported
    colour: str
    label: str = ""


def in_context(stream: Stream, effect: int, context: int) -> Variant:
    return Variant(stream.derived(Supports).of(effect, context), colour(context), f"context {context}")


def overlaid(stream: Stream, answer: Answer, cause: int, effect: int) -> list[Variant]:
    """The usual mechanism and the most widespread others. The first is the one that gives the edge its size."""
    supports = stream.derived(Supports)
    numbers = stream.findings.changes[:, effect]
    shown = [Variant(supports.of(effect, None), mechanism_colour(0), "usual")]
    changes = [change for change in answer.changes if change.variable == stream.variables[effect]]
    widest = sorted(changes, key=lambda change: -len(change.episodes))[:OVERLAID]
    for change in sorted(widest, key=lambda change: change.mechanism):
        supported = supports.in_part(effect, int(np.argmax(numbers == change.mechanism)))
        others = f" +{len(change.episodes) - 1}" if len(change.episodes) > 1 else ""
        label = f"{change.mechanism}: {short(change.episodes[0], LABEL_LETTERS)}{others}"
        shown.append(Variant(supported, mechanism_colour(change.mechanism), label))
    if cause in shown[0].supported.parents:
        return shown
    having = [k for k in stream.findings.contexts if (cause, effect) in stream.findings.edges(k)]
    largest = in_context(stream, effect, max(reversed(having), key=lambda k: answer.contexts[k].rows))
    first = next((own for own in shown if own.supported is largest.supported), largest._replace(colour=OTHER))
    return [first, *(own for own in shown if own is not first)]


def panel(stream: Stream, answer: Answer, edge: EdgeAnswer) -> Figure:
    """Of the whole graph's edge, as wide as a phone."""
    figure = Figure(figsize=(NARROW, PANEL_HEIGHT), layout="constrained")
    cause, effect = stream.variables.index(edge.cause), stream.variables.index(edge.effect)
    draw_panel(figure.subplots(), stream, edge, overlaid(stream, answer, cause, effect))
    return figure


def has_moved_dots(figure: Figure) -> bool:
    return any(line.get_label() == RECORDED for line in figure.axes[0].lines)


def draw_panel(axes: Axes, stream: Stream, edge: EdgeAnswer, shown: list[Variant]) -> None:
    """The first variant has its rows and its band drawn, and the others are laid over it."""
    first, cause = response_of(stream, shown[0].supported), stream.variables.index(edge.cause)
    if not edge.sign and (other := _reshaped(first, cause)) is not None:
        _draw_switch(axes, first, cause, other)
        return
    cause_levels, effect_levels = (stream.columns.levels.get(name, []) for name in (edge.cause, edge.effect))
    causes, effects = (_recorded(stream.findings.panel.rows[:, j]) for j in (cause, first.supported.column))
    is_stepped = bool(cause_levels) or len(np.unique(causes)) <= FEW_VALUES
    look = {"ls": "none" if cause_levels else "-", "marker": "o" if is_stepped else "", "ms": 5}

    if len(effect_levels) > 2:
        _draw_levels(axes, first, cause, effect_levels, is_stepped, look)
    else:
        _draw_curves(axes, stream, shown, cause, is_stepped, look)

    lag = first.supported.delays.get(cause, (0,))[0]
    _label(axes, f"{edge.cause}, {count(lag, 'row')} earlier" if lag else edge.cause, edge.effect, effect_levels)
    _scale(axes.xaxis, axes.set_xscale, causes)
    _scale(axes.yaxis, axes.set_yscale, effects)
    if axes.get_yscale() == "log":
        axes.set_ylim(bottom=max(axes.get_ylim()[0], effects.min()))
    if cause_levels:
        _name_levels(axes, cause_levels)
    elif is_stepped:
        axes.xaxis.set_major_locator(FixedLocator(np.unique(causes).tolist()))
    _legend(axes)


def _draw_curves(
    axes: Axes, stream: Stream, shown: list[Variant], cause: int, is_stepped: bool, look: dict[str, Any]
) -> None:
    """All are read at the first variant's values of the other causes, so a gap between two curves is a change."""
    first = shown[0].supported
    for supported, color, label in shown:
        grid, response = _grid(_recorded(supported.recorded(cause)), is_stepped), response_of(stream, supported)
        if not len(grid):
            continue
        curve = response.curve(cause, grid, first)[:, -1]
        axes.plot(grid, curve, lw=2.2 if supported is first else 1.4, color=color, label=label, **look)
        if supported is not first or first.levels:
            continue
        x, y, recorded = response.dots(cause, grid, curve)
        is_drawn = np.isin(x, grid) if is_stepped else (grid[0] <= x) & (x <= grid[-1])
        x, y = x[is_drawn], y[is_drawn]
        _draw_rows(axes, x, y, is_stepped)
        _draw_band(axes, x, y - np.interp(x, grid, curve), (grid, curve), response.limits, is_stepped)
        if recorded is not None:
            axes.plot(grid, recorded, ":", lw=1.8, color=OTHER, label=RECORDED)


def _reshaped(response: Response, switch: int) -> int | None:
    """The other cause whose curve a cause with two values changes most, if it changes any by much."""
    supported = response.supported
    if len(np.unique(supported.recorded(switch))) != 2 or supported.levels > 2:
        return None
    shares = {}
    for other in supported.parents:
        if len(np.unique(supported.recorded(other))) > FEW_VALUES and not supported.panel.categories[other]:
            _, (off, on) = _switched(response, switch, other)
            shares[other] = np.std(on - off) / max(np.ptp([off, on]), SMALLEST)
    return max((other for other in shares if shares[other] > RESHAPED), key=shares.__getitem__, default=None)


def _switched(response: Response, switch: int, other: int) -> tuple[Array, list[Array]]:
    """The other cause's grid, and its curve at each value of the switch."""
    supported = response.supported
    grid = _grid(supported.recorded(other), is_stepped=False)
    values = np.unique(supported.recorded(switch))
    return grid, [response.curve(other, grid, supported, {switch: value})[:, -1] for value in values]


def _draw_switch(axes: Axes, response: Response, switch: int, other: int) -> None:
    """Against the switch itself, its effects up and down would cancel."""
    stream, supported = response.stream, response.supported
    grid, curves = _switched(response, switch, other)
    name = short(stream.variables[switch], LABEL_LETTERS)
    for curve, value, dashes in zip(curves, np.unique(supported.recorded(switch)), ("--", "-")):
        label = f"{name} = {short(value_of(stream, switch, value), LABEL_LETTERS)}"
        axes.plot(grid, curve, dashes, lw=1.8, color="black", label=label)
    effect = stream.variables[supported.column]
    _label(axes, stream.variables[other], effect, stream.columns.levels.get(effect, []))
    _legend(axes)


def _draw_levels(
    axes: Axes, response: Response, cause: int, levels: Sequence[object], is_stepped: bool, look: dict[str, Any]
) -> None:
    """A category of many levels has a curve for each, which leaves no room for other mechanisms."""
    grid = _grid(response.supported.recorded(cause), is_stepped)
    if not len(grid):
        return
    shares = response.curve(cause, grid, response.supported)
    commonest = np.argsort(-shares.mean(axis=0))[:MOST_LEVELS]
    for place, code in enumerate(sorted(commonest)):
        axes.plot(grid, shares[:, code], color=colour(place), label=short(levels[code], LABEL_LETTERS), **look)


def _recorded(values: Array) -> Array:
    return values[~np.isnan(values)]


def _grid(values: Array, is_stepped: bool) -> Array:
    if is_stepped or not len(values):
        distinct, counts = np.unique(values, return_counts=True)
        return distinct[counts >= min(LEAST_VALUE_ROWS, counts.max(initial=0))]
    quantiles = np.quantile(values, np.linspace(OUTER_SHARE, 1 - OUTER_SHARE, CURVE_POINTS), method="nearest")
    return np.union1d(quantiles, np.linspace(quantiles[0], quantiles[-1], CURVE_POINTS))


def _draw_rows(axes: Axes, x: Array, y: Array, is_stepped: bool) -> None:
    """At random, since every k-th row could be the same hour of each day."""
    rng, steps = np.random.default_rng(0), np.diff(np.unique(x))
    x, y = rng.permutation(np.column_stack([x, y]))[:POINTS].T
    if is_stepped and len(steps):
        x = x + JITTER * steps.min() * rng.uniform(-1, 1, len(x))
    axes.plot(x, y, ".", ms=2.5, mew=0, color="#999999", rasterized=True, zorder=1)


def _draw_band(
    axes: Axes, x: Array, residuals: Array, line: tuple[Array, Array], limits: tuple[float, float], is_stepped: bool
) -> None:
    grid, curve = line
    bins = _bins(x, is_stepped)
    centres = [x[own].mean() for own in bins]
    spread = np.array([np.quantile(residuals[own], BAND) for own in bins])
    low, high = (np.clip(curve + np.interp(grid, centres, side), *limits) for side in spread.T)
    if is_stepped:
        axes.vlines(grid, low, high, color="black", alpha=0.25, lw=9)
    else:
        axes.fill_between(grid, low, high, color="black", alpha=0.12, lw=0)


def _bins(x: Array, is_stepped: bool) -> list[Mask]:
    """The rows of each value, or of each of several equally full ranges."""
    count = np.clip(len(x) // LEAST_BIN_ROWS, 1, BINS)
    borders = np.unique(x) if is_stepped else np.quantile(x, np.arange(1, count) / count)
    places = np.searchsorted(borders, x)
    return [places == place for place in np.unique(places)]


def _label(axes: Axes, cause: Hashable, effect: Hashable, effect_levels: Sequence[object]) -> None:
    level = f" = {short(effect_levels[1])}" if len(effect_levels) == 2 else ""
    axes.set_xlabel(wrapped(cause, NAME_LETTERS), **TEXT)
    axes.set_ylabel(wrapped(f"share of {effect}{level}" if effect_levels else effect, NAME_LETTERS), **TEXT)
    size_numbers(axes)
    axes.spines[["top", "right"]].set_visible(False)


def _scale(axis: Axis, set_scale: Callable[[str], None], values: Array) -> None:
    if len(values) and values.min() > 0 and np.quantile(values, 0.99) > SKEWED * np.median(values):
        set_scale("log")
        axis.set_major_locator(LogLocator(subs=(1,) if values.max() > DECADES * values.min() else (1, 3), numticks=5))
        axis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
        axis.set_minor_formatter(NullFormatter())
    else:
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))


def _name_levels(axes: Axes, levels: Sequence[object]) -> None:
    names = [short(level, LABEL_LETTERS) for level in levels]
    lines = [wrapped(level, LEVEL_LETTERS) for level in levels]
    is_level = inches(lines) * len(lines) <= LEVEL_ROOM
    axes.set_xticks(range(len(names)), lines if is_level else names, rotation=0 if is_level else 90, **TEXT)
    axes.set_xlim(-0.5, len(names) - 0.5)


def _legend(axes: Axes) -> None:
    """Above the panel. The labels are set by hand, as Matplotlib would drop one that starts with an underscore."""
    curves = [line for line in axes.lines if not line.get_rasterized()]  # all but the rows
    if len(curves) < 2:
        return
    columns = int(NARROW / (KEY_WIDTH + inches(str(curve.get_label()) for curve in curves)))
    look = {"ncols": max(columns, 1), "frameon": False, "fontsize": FONT, "handlelength": 1.4, "columnspacing": 0.8}
    legend = axes.figure.legend(curves, ["-"] * len(curves), loc="outside upper center", borderpad=0, **look)
    for text, curve in zip(legend.get_texts(), curves):
        text.set(text=curve.get_label(), parse_math=False)
