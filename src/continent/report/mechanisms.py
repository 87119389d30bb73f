"""One edge's panel: the effect against its cause, with the other causes' parts taken out."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FixedLocator, LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter

from continent.answers.answer import Answer
from continent.answers.intervals import Settling
from continent.answers.supported import Supported, Supports
from continent.answers.wording import value_of
from continent.core.network import SMALLEST, Array, Mask
from continent.report.phrases import count
from continent.report.style import TEXT, colour, mechanism_colour, short
from continent.stream.stream import Stream

POINTS = 800  # per panel: more would hide the curves
OUTER_SHARE = 0.005  # of the rows at each end are left out of a panel, as a few far ones would squash the rest
BAND = (0.1, 0.9)  # the quantiles of the rows that a band lies between
BAND_ROWS = 3000  # enough for the quantiles in each bin
BINS = 12  # along the cause: enough for a band to follow a change of spread
LEAST_BIN_ROWS = 30  # fewer give a ragged band
CURVE_POINTS = 30  # at even steps, and as many again at the quantiles, where the rows are
AVERAGED_ROWS = 60  # for each point of a curve: enough for its shape, and a bound on the time
SKEWED = 8  # positive values get a log scale if their top hundredth lies at so many times their median
MOST_LEVELS = 6  # of a categorical effect: more lines cannot be told apart
FEW_VALUES = 6  # a cause with no more is drawn as separate values, since nothing lies between them
JITTER = 0.15  # of the least step between those values, so that their rows do not lie on one line
OVERLAID = 5  # changed mechanisms in a panel: more cannot be told apart
LABEL_LETTERS = 18  # of a name in a legend, so that two fit side by side
NARROW_LETTERS = 15  # of a whole label; three such fit side by side
OTHER = "#666666"  # a mechanism that has no colour in the change map
LEAST_VALUE_ROWS = 5  # a separate value with fewer is not drawn, as the fit there is a guess
RESHAPED = 0.1  # of two curves' range: if the gap between them varies by so much, it is plain to the eye
UPRIGHT_LETTERS = 40  # in all of an axis's level names; more are slanted


class Variant(NamedTuple):
    """One of a variable's mechanisms, as a panel shows it."""

    supported: Supported
    colour: str
    label: str = ""


def in_context(stream: Stream, effect: int, context: int) -> Variant:
    return Variant(stream.derived(Supports).of(effect, context), colour(context), f"context {context}")


def overlaid(stream: Stream, answer: Answer, cause: int, effect: int) -> list[Variant]:
    """The usual mechanism and the most widespread others. The first is one that has the edge."""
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
    if not any(cause in variant.supported.parents for variant in shown):
        context = next(k for k in stream.findings.contexts if (cause, effect) in stream.findings.edges(k))
        shown.append(in_context(stream, effect, context)._replace(colour=OTHER))
    return sorted(shown, key=lambda variant: cause not in variant.supported.parents)


def draw_panel(axes: Axes, stream: Stream, cause: int, shown: list[Variant]) -> None:
    """The first variant has its rows and its band drawn, and the others are laid over it."""
    first = shown[0].supported
    if (other := _reshaped(first, cause)) is not None:
        _draw_switch(axes, stream, first, cause, other)
        return
    names = stream.variables[cause], stream.variables[first.column]
    cause_levels, effect_levels = (stream.columns.levels.get(name, []) for name in names)
    causes, effects = (_recorded(first.panel.rows[:, column]) for column in (cause, first.column))
    is_stepped = bool(cause_levels) or len(np.unique(causes)) <= FEW_VALUES
    look = {"ls": "none" if cause_levels else "-", "marker": "o" if is_stepped else "", "ms": 5}

    if len(effect_levels) > 2:
        _draw_levels(axes, first, cause, effect_levels, is_stepped, look)
    else:
        _draw_curves(axes, shown, cause, is_stepped, look)

    _label(axes, *names, effect_levels)
    if lag := first.delays.get(cause, (0,))[0]:
        axes.set_xlabel(f"{short(names[0])}, {count(lag, 'row')} earlier", **TEXT)
    _scale(axes.xaxis, axes.set_xscale, causes)
    _scale(axes.yaxis, axes.set_yscale, effects)
    if axes.get_yscale() == "log":
        axes.set_ylim(bottom=max(axes.get_ylim()[0], effects.min()))
    if cause_levels:
        _name_levels(axes, cause_levels)
    elif is_stepped:
        axes.xaxis.set_major_locator(FixedLocator(np.unique(causes).tolist()))
    _legend(axes)


def _draw_curves(axes: Axes, shown: list[Variant], cause: int, is_stepped: bool, look: dict[str, Any]) -> None:
    """All are read at the first variant's values of the other causes, so a gap between two curves is a change."""
    first = shown[0].supported
    for supported, color, label in shown:
        grid = _grid(_recorded(supported.recorded(cause)), is_stepped)
        if not len(grid):
            continue
        curve = _response(supported, cause, grid, first)[:, -1]
        axes.plot(grid, curve, lw=2.2 if supported is first else 1.4, color=color, label=label, **look)
        if supported is first and not first.levels:
            rows = _drawn(first.rows(), BAND_ROWS)
            is_inside = (grid[0] <= rows[:, cause]) & (rows[:, cause] <= grid[-1])
            rows = rows[np.isin(rows[:, cause], grid) if is_stepped else is_inside]
            x, residuals = rows[:, cause], rows[:, first.column] - first.expected(rows)[:, 0]
            _draw_rows(axes, x, np.interp(x, grid, curve) + residuals, is_stepped)
            _draw_band(axes, x, residuals, (grid, curve), color, is_stepped)
            further = Settling.of(first, cause) if cause in first.parents else None
            if further and not further.builds_up and np.ptp(further(grid)) > RESHAPED * np.ptp(curve):
                settled = curve + further(grid) - further(x).mean()
                axes.plot(grid, settled, "--", lw=1.4, color=color, label="once settled")


def _reshaped(supported: Supported, switch: int) -> int | None:
    """The other cause whose curve a cause with two values changes most, if it changes any by much."""
    if len(np.unique(supported.recorded(switch))) != 2 or supported.levels > 2:
        return None
    shares = {}
    for other in supported.parents:
        if len(np.unique(supported.recorded(other))) > FEW_VALUES and not supported.panel.categories[other]:
            _, (off, on) = _switched(supported, switch, other)
            shares[other] = np.std(on - off) / max(np.ptp([off, on]), SMALLEST)
    return max((other for other in shares if shares[other] > RESHAPED), key=shares.__getitem__, default=None)


def _switched(supported: Supported, switch: int, other: int) -> tuple[Array, list[Array]]:
    """The other cause's grid, and its curve at each value of the switch."""
    grid = _grid(supported.recorded(other), is_stepped=False)
    values = np.unique(supported.recorded(switch))
    return grid, [_response(supported, other, grid, supported, {switch: value})[:, -1] for value in values]


def _draw_switch(axes: Axes, stream: Stream, supported: Supported, switch: int, other: int) -> None:
    """Against the switch itself, its effects up and down would cancel."""
    grid, curves = _switched(supported, switch, other)
    name = short(stream.variables[switch], LABEL_LETTERS)
    for curve, value, dashes in zip(curves, np.unique(supported.recorded(switch)), ("--", "-")):
        label = f"{name} = {short(value_of(stream, switch, value), LABEL_LETTERS)}"
        axes.plot(grid, curve, dashes, lw=1.8, color="black", label=label)
    effect = stream.variables[supported.column]
    _label(axes, stream.variables[other], effect, stream.columns.levels.get(effect, []))
    _legend(axes)


def _draw_levels(
    axes: Axes, supported: Supported, cause: int, levels: Sequence[object], is_stepped: bool, look: dict[str, Any]
) -> None:
    """A category of many levels has a curve for each, which leaves no room for other mechanisms."""
    grid = _grid(supported.recorded(cause), is_stepped)
    if not len(grid):
        return
    shares = _response(supported, cause, grid, supported)
    commonest = np.argsort(-shares.mean(axis=0))[:MOST_LEVELS]
    for place, code in enumerate(sorted(commonest)):
        axes.plot(grid, shares[:, code], color=colour(place), label=short(levels[code], LABEL_LETTERS), **look)


def _recorded(values: Array) -> Array:
    return values[~np.isnan(values)]


def _drawn(rows: Array, most: int) -> Array:
    """At random, since every k-th row could be the same hour of each day."""
    return rows[np.random.default_rng(0).permutation(len(rows))[:most]]


def _grid(values: Array, is_stepped: bool) -> Array:
    if is_stepped or not len(values):
        distinct, counts = np.unique(values, return_counts=True)
        return distinct[counts >= min(LEAST_VALUE_ROWS, counts.max(initial=0))]
    quantiles = np.quantile(values, np.linspace(OUTER_SHARE, 1 - OUTER_SHARE, CURVE_POINTS), method="nearest")
    return np.union1d(quantiles, np.linspace(quantiles[0], quantiles[-1], CURVE_POINTS))


def _response(
    supported: Supported, cause: int, grid: Array, reference: Supported, held: Mapping[int, float] | None = None
) -> Array:
    """By value and level: the effect's mean if the cause had that value in all of the reference's rows."""
    rows = reference.rows()
    rows = rows[~np.isnan(rows[:, supported.parents]).any(axis=1)]
    rows = _drawn(rows if len(rows) else supported.rows(), AVERAGED_ROWS)
    stacked = np.tile(rows, (len(grid), 1))
    stacked[:, cause] = np.repeat(grid, len(rows))
    for column, value in (held or {}).items():
        stacked[:, column] = value
    return supported.expected(stacked).reshape(len(grid), len(rows), -1).mean(axis=1)


def _draw_rows(axes: Axes, x: Array, y: Array, is_stepped: bool) -> None:
    steps = np.diff(np.unique(x))
    x, y = x[:POINTS], y[:POINTS]
    if is_stepped and len(steps):
        x = x + JITTER * steps.min() * np.random.default_rng(0).uniform(-1, 1, len(x))
    axes.plot(x, y, ".", ms=2.5, mew=0, color="#999999", rasterized=True, zorder=1)


def _draw_band(axes: Axes, x: Array, residuals: Array, line: tuple[Array, Array], color: str, is_stepped: bool) -> None:
    grid, curve = line
    bins = _bins(x, is_stepped)
    centres = [x[own].mean() for own in bins]
    spread = np.array([np.quantile(residuals[own], BAND) for own in bins])
    low, high = (curve + np.interp(grid, centres, side) for side in spread.T)
    if is_stepped:
        axes.vlines(grid, low, high, color=color, alpha=0.25, lw=9)
    else:
        axes.fill_between(grid, low, high, color=color, alpha=0.15, lw=0)


def _bins(x: Array, is_stepped: bool) -> list[Mask]:
    """The rows of each value, or of each of several equally full ranges."""
    count = np.clip(len(x) // LEAST_BIN_ROWS, 1, BINS)
    borders = np.unique(x) if is_stepped else np.quantile(x, np.arange(1, count) / count)
    places = np.searchsorted(borders, x)
    return [places == place for place in np.unique(places)]


def _label(axes: Axes, cause: Hashable, effect: Hashable, effect_levels: Sequence[object]) -> None:
    level = f" = {short(effect_levels[1])}" if len(effect_levels) == 2 else ""
    axes.set_xlabel(short(cause), labelpad=2, **TEXT)
    axes.set_ylabel(f"share of {short(effect)}{level}" if effect_levels else short(effect), labelpad=4, **TEXT)
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)


def _scale(axis: Axis, set_scale: Callable[[str], None], values: Array) -> None:
    if len(values) and values.min() > 0 and np.quantile(values, 0.99) > SKEWED * np.median(values):
        set_scale("log")
        axis.set_major_locator(LogLocator(subs=(1, 3), numticks=8))
        axis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axis.set_minor_formatter(NullFormatter())
    else:
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))


def _name_levels(axes: Axes, levels: Sequence[object]) -> None:
    names = [short(level, LABEL_LETTERS) for level in levels]
    slant = 0 if sum(map(len, names)) <= UPRIGHT_LETTERS else 30
    axes.set_xticks(range(len(names)), names, rotation=slant, ha="right" if slant else "center", parse_math=False)
    axes.set_xlim(-0.5, len(names) - 0.5)


def _legend(axes: Axes) -> None:
    """Above the panel. The labels are set by hand, as Matplotlib would drop one that starts with an underscore."""
    curves = [line for line in axes.lines if not line.get_rasterized()]  # all but the rows
    if len(curves) < 2:
        return
    longest = max(len(str(curve.get_label())) for curve in curves)
    columns = 3 if longest <= NARROW_LETTERS else 2
    look = {
        "ncols": columns,
        "frameon": False,
        "fontsize": 8,
        "handlelength": 1.2,
        "columnspacing": 1,
        "borderaxespad": 0,
    }
    legend = axes.legend(curves, ["-"] * len(curves), loc="lower left", bbox_to_anchor=(-0.05, 1), **look)
    for text, curve in zip(legend.get_texts(), curves):
        text.set(text=curve.get_label(), parse_math=False)
