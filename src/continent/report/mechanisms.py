"""One edge's panel: the partial residuals against the cause, and the mechanism's curve through them."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter

from continent.answers.answer import Answer, EdgeAnswer
from continent.answers.mechanisms import FittedMechanism, Mechanisms
from continent.answers.sizes import sizes_of
from continent.core.network import SMALLEST, Array, Mask
from continent.core.tuning import TUNING
from continent.report.style import (
    DOTS,
    FONT,
    NAME_LETTERS,
    NARROW,
    SHARP_DOTS,
    TEXT,
    colour,
    inches,
    mechanism_colour,
    short,
    size_numbers,
    wrapped,
)
from continent.report.wording import count, value_of
from continent.stream.stream import Stream

PANEL_HEIGHT = 3.3  # inches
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
LASTING = "after a lasting move"


class Variant(NamedTuple):
    """One of a variable's mechanisms, as a panel shows it."""

    mechanism: FittedMechanism
    colour: str
    label: str = ""


def in_context(stream: Stream, effect: int, context: int) -> Variant:
    return Variant(stream.derived(Mechanisms).of(effect, context), colour(context), f"context {context}")


def overlaid(stream: Stream, answer: Answer, cause: int, effect: int) -> list[Variant]:
    """The usual mechanism and the most widespread others. The first is the one that gives the edge its size."""
    mechanisms = stream.derived(Mechanisms)
    numbers = stream.findings.changes[:, effect]
    shown = [Variant(mechanisms.of(effect, None), mechanism_colour(0), "usual")]
    changes = [change for change in answer.changes if change.variable == stream.variables[effect]]
    widest = sorted(changes, key=lambda change: -len(change.episodes))[:OVERLAID]
    for change in sorted(widest, key=lambda change: change.mechanism):
        mechanism = mechanisms.in_part(effect, int(np.argmax(numbers == change.mechanism)))
        others = f" +{len(change.episodes) - 1}" if len(change.episodes) > 1 else ""
        label = f"{change.mechanism}: {short(change.episodes[0], LABEL_LETTERS)}{others}"
        shown.append(Variant(mechanism, mechanism_colour(change.mechanism), label))
    if cause in shown[0].mechanism.parents:
        return shown
    having = [k for k in stream.findings.contexts if (cause, effect) in stream.findings.edges(k)]
    largest = in_context(stream, effect, max(reversed(having), key=lambda k: answer.contexts[k].rows))
    first = next((own for own in shown if own.mechanism is largest.mechanism), largest._replace(colour=OTHER))
    return [first, *(own for own in shown if own is not first)]


def panel(stream: Stream, answer: Answer, edge: EdgeAnswer) -> Figure:
    """Of the whole graph's edge, as wide as a phone."""
    figure = Figure(figsize=(NARROW, PANEL_HEIGHT), layout="constrained")
    cause, effect = stream.variables.index(edge.cause), stream.variables.index(edge.effect)
    draw_panel(figure.subplots(), stream, edge, overlaid(stream, answer, cause, effect))
    return figure


def has_lasting_curve(figure: Figure) -> bool:
    return any(line.get_label() == LASTING for line in figure.axes[0].lines)


def draw_panel(axes: Axes, stream: Stream, edge: EdgeAnswer, shown: list[Variant]) -> None:
    """The first variant has its rows and its band drawn, and the others are laid over it."""
    first, cause = shown[0].mechanism, stream.variables.index(edge.cause)
    if not edge.sign and (other := _reshaped(first, cause)) is not None:
        _draw_switch(axes, stream, first, cause, other)
        return
    cause_levels, effect_levels = (stream.columns.levels.get(name, []) for name in (edge.cause, edge.effect))
    causes, effects = (_recorded(stream.findings.panel.rows[:, j]) for j in (cause, first.column))
    is_stepped = bool(cause_levels) or len(np.unique(causes)) <= FEW_VALUES
    look = {"ls": "none" if cause_levels else "-", "marker": "o" if is_stepped else "", "ms": 5}

    if len(effect_levels) > 2:
        _draw_levels(axes, first, cause, effect_levels, is_stepped, look)
    else:
        _draw_curves(axes, stream, shown, cause, is_stepped, look)

    lag = first.delays.get(cause, (0,))[0]
    _label(axes, f"{edge.cause}, {count(lag, 'row')} earlier" if lag else edge.cause, edge.effect, effect_levels)
    if len(first.parents) > 1 and any(line.get_gid() == DOTS for line in axes.lines):
        axes.set_ylabel(f"{axes.get_ylabel()}\n(partial residuals)", **TEXT)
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
    first = shown[0].mechanism
    for mechanism, color, label in shown:
        grid = _grid(_recorded(mechanism.panel.rows[mechanism.keep, cause]), is_stepped)
        if not len(grid):
            continue
        curve = _curve(mechanism, cause, grid, first)[:, -1]
        axes.plot(grid, curve, lw=2.2 if mechanism is first else 1.4, color=color, label=label, **look)
        if mechanism is not first or first.levels or cause not in first.parents:
            continue
        x = first.causes[:, first.parents.index(cause)]
        is_drawn = np.isin(x, grid) if is_stepped else (grid[0] <= x) & (x <= grid[-1])
        x, y = x[is_drawn], partial_residuals(first, cause)[is_drawn]
        if len(x):
            _draw_rows(axes, x, y, is_stepped)
            _draw_band(axes, x, y - np.interp(x, grid, curve), (grid, curve), first.limits, is_stepped)
            _draw_lasting(axes, stream, first, cause, grid, curve)


def partial_residuals(mechanism: FittedMechanism, cause: int) -> Array:
    """The recorded values, less what the other causes add. Without other causes, they are the values themselves."""
    if len(mechanism.parents) == 1:
        return mechanism.values
    k = mechanism.parents.index(cause)
    return mechanism.residuals[:, 0] + mechanism.curve(k, mechanism.causes[:, k])


def _curve(
    mechanism: FittedMechanism, cause: int, grid: Array, among: FittedMechanism, held: Mapping[int, float] | None = None
) -> Array:
    """By point and level: the mean with the cause set there, and the other causes as in the rows of `among`."""
    causes = mechanism.causes_in(among.panel)[among.keep]
    causes = np.random.default_rng(0).permutation(causes[~np.isnan(causes).any(axis=1)])[: TUNING.curve_rows]
    causes = causes if len(causes) else mechanism.some_causes.copy()
    if cause not in mechanism.parents:
        return np.tile(mechanism.mean(causes).mean(axis=0), (len(grid), 1))
    for parent, value in (held or {}).items():
        causes[:, mechanism.parents.index(parent)] = value
    return mechanism.along(mechanism.parents.index(cause), grid, causes).mean(axis=1)


def _draw_lasting(
    axes: Axes, stream: Stream, mechanism: FittedMechanism, cause: int, grid: Array, curve: Array
) -> None:
    """Where rows depend on each other, the size may tell of another curve than they lie along. Neither is moved."""
    natural, k = np.tile(mechanism.some_causes, (len(grid), 1)), mechanism.parents.index(cause)
    moved = natural.copy()
    moved[:, k] = np.repeat(grid, len(mechanism.some_causes))
    if (response := sizes_of(stream, mechanism).response(cause, natural, moved)) is not None:
        lasting = (mechanism.values.mean() + response.reshape(len(grid), -1).mean(axis=1)).clip(*mechanism.limits)
        if np.ptp(lasting - curve) > 2 * RESHAPED * np.ptp([lasting, curve]):
            axes.plot(grid, lasting, ":", lw=2, color="black", label=LASTING)


def _reshaped(mechanism: FittedMechanism, switch: int) -> int | None:
    """The other cause whose curve a cause with two values changes most, if it changes any by much."""
    seen = {parent: np.unique(column) for parent, column in zip(mechanism.parents, mechanism.causes.T)}
    if len(seen.get(switch, ())) != 2 or mechanism.levels > 2:
        return None
    shares = {}
    for other in mechanism.parents:
        if len(seen[other]) > FEW_VALUES and not mechanism.panel.categories[other]:
            _, curves = _switched(mechanism, switch, other)
            off, on = curves.values()
            shares[other] = np.std(on - off) / max(np.ptp([off, on]), SMALLEST)
    return max((other for other in shares if shares[other] > RESHAPED), key=shares.__getitem__, default=None)


def _switched(mechanism: FittedMechanism, switch: int, other: int) -> tuple[Array, dict[float, Array]]:
    """The other cause's grid, and its curve at each value of the switch."""
    grid = _grid(mechanism.causes[:, mechanism.parents.index(other)], is_stepped=False)
    values = np.unique(mechanism.causes[:, mechanism.parents.index(switch)])
    return grid, {value: _curve(mechanism, other, grid, mechanism, {switch: value})[:, -1] for value in values}


def _draw_switch(axes: Axes, stream: Stream, mechanism: FittedMechanism, switch: int, other: int) -> None:
    """Against the switch itself, its effects up and down would cancel."""
    grid, curves = _switched(mechanism, switch, other)
    name = short(stream.variables[switch], LABEL_LETTERS)
    for (value, curve), dashes in zip(curves.items(), ("--", "-")):
        label = f"{name} = {short(value_of(stream, switch, value), LABEL_LETTERS)}"
        axes.plot(grid, curve, dashes, lw=1.8, color="black", label=label)
    effect = stream.variables[mechanism.column]
    _label(axes, stream.variables[other], effect, stream.columns.levels.get(effect, []))
    _legend(axes)


def _draw_levels(
    axes: Axes, mechanism: FittedMechanism, cause: int, levels: Sequence[object], is_stepped: bool, look: dict[str, Any]
) -> None:
    """A category of many levels has a curve for each, which leaves no room for other mechanisms."""
    grid = _grid(_recorded(mechanism.panel.rows[mechanism.keep, cause]), is_stepped)
    if not len(grid):
        return
    shares = _curve(mechanism, cause, grid, mechanism)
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
    x, y = rng.permutation(np.column_stack([x, y]))[:SHARP_DOTS].T
    if is_stepped and len(steps):
        x = x + JITTER * steps.min() * rng.uniform(-1, 1, len(x))
    axes.plot(x, y, ".", ms=2.5, mew=0, color="#999999", gid=DOTS, zorder=1)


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
    curves = [line for line in axes.lines if line.get_gid() != DOTS]
    if len(curves) < 2:
        return
    columns = int(NARROW / (KEY_WIDTH + inches(str(curve.get_label()) for curve in curves)))
    look = {"ncols": max(columns, 1), "frameon": False, "fontsize": FONT, "handlelength": 1.4, "columnspacing": 0.8}
    legend = axes.figure.legend(curves, ["-"] * len(curves), loc="outside upper center", borderpad=0, **look)
    for text, curve in zip(legend.get_texts(), curves):
        text.set(text=curve.get_label(), parse_math=False)
