"""One edge's panel: the effect against its cause, with the other causes' parts taken out."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from continent.core.network import Additive, Array, thinned
from continent.explain.change_map import change_map
from continent.output.style import TEXT, colour, mechanism_colour, short
from continent.stream.stream import Stream

POINTS = 800  # per panel: more would hide the curves
OUTER_SHARE = 0.005  # of the rows at each end are left out of a panel, as a few far ones would squash the rest
BAND = (0.1, 0.9)  # the quantiles of the rows that a band lies between
BINS = 12  # along the cause: enough for a band to follow a change of spread
LEAST_BIN_ROWS = 30  # fewer give a ragged band
CURVE_POINTS = 120
FEW_VALUES = 6  # a cause with no more is drawn as separate values, since nothing lies between them
JITTER = 0.15  # of the least step between those values, so that their rows do not lie on one line
UPRIGHT_LETTERS = 40  # in all of an axis's level names; more are slanted


class Variant(NamedTuple):
    """One of a variable's mechanisms, with the rows that follow it."""

    mean: Additive
    rows: Array
    colour: str
    number: int = 0  # in the change map
    episodes: Sequence[int] = ()


def in_context(stream: Stream, context: int, effect: int) -> Variant:
    own = stream.contexts()[context]
    return Variant(own.network.mechanisms[effect].mean, own.rows, colour(context))


def variants(stream: Stream, effect: int) -> list[Variant]:
    """The usual mechanism first, and then those with the most rows."""
    numbers = change_map(stream).numbers[:, effect]
    contexts = sorted(stream.contexts(), key=lambda context: -len(context.rows))
    found = []
    for number in dict.fromkeys(int(numbers[context.episodes[0]]) for context in contexts):
        sharing = [context for context in contexts if numbers[context.episodes[0]] == number]
        rows = np.vstack([context.rows for context in sharing])
        episodes = [episode for context in sharing for episode in context.episodes]
        mean = sharing[0].network.mechanisms[effect].mean
        found.append(Variant(mean, rows, mechanism_colour(number), number, episodes))
    return sorted(found, key=lambda variant: (variant.number != 0, -len(variant.rows)))


def draw_panel(axes: Axes, stream: Stream, edge: tuple[int, int], shown: dict[str, Variant]) -> None:
    """`shown` is by label. The first one has its rows and its band drawn, and the others are laid over it."""
    cause, effect = edge
    names = stream.variables[cause], stream.variables[effect]
    cause_levels, effect_levels = (stream.columns.levels.get(name, ()) for name in names)
    if effect_levels:
        _draw_shares(axes, next(iter(shown.values())).rows, edge, effect_levels, bool(cause_levels))
    else:
        _draw_curves(axes, shown, edge, bool(cause_levels))
    _label(axes, *names, cause_levels, effect_levels)


def _draw_curves(axes: Axes, shown: dict[str, Variant], edge: tuple[int, int], is_category: bool) -> None:
    """All curves are read at the first variant's values of the other causes, so a gap between them is a change."""
    cause, effect = edge
    first = next(iter(shown.values()))
    for label, variant in shown.items():
        rows = _complete(variant.rows, [cause, effect, *variant.mean.curves])
        if not len(rows):
            continue
        is_stepped = is_category or len(np.unique(rows[:, cause])) <= FEW_VALUES
        rows = rows if is_stepped else _bulk(rows, cause)
        x = rows[:, cause]
        grid = np.unique(x) if is_stepped else np.linspace(x.min(), x.max(), CURVE_POINTS)
        curve = _response(variant.mean, cause, grid, first.rows)
        if variant is first:
            residuals = rows[:, effect] - variant.mean(rows)
            _draw_rows(axes, x, np.interp(x, grid, curve) + residuals, is_stepped)
            _draw_band(axes, x, residuals, (grid, curve), variant.colour, is_stepped)
        line = "none" if is_category else "-"
        width = 2.2 if variant is first else 1.4
        marker = "o" if is_stepped else ""
        axes.plot(grid, curve, ls=line, lw=width, marker=marker, ms=5, color=variant.colour, label=label)


def _complete(rows: Array, columns: list[int]) -> Array:
    return rows[~np.isnan(rows[:, columns]).any(axis=1)]


def _bulk(rows: Array, cause: int) -> Array:
    low, high = np.quantile(rows[:, cause], [OUTER_SHARE, 1 - OUTER_SHARE])
    return rows[(low <= rows[:, cause]) & (rows[:, cause] <= high)]


def _response(mean: Additive, cause: int, grid: Array, reference: Array) -> Array:
    """The mean of the effect if the cause had each of these values in all of the reference's rows."""
    response = np.full(len(grid), mean.intercept)
    for parent, curve in mean.curves.items():
        seen = _complete(reference, [parent])[:, parent]
        response += curve(grid) if parent == cause else curve(seen if len(seen) else curve.knots).mean()
    return response


def _draw_rows(axes: Axes, x: Array, y: Array, is_stepped: bool) -> None:
    steps = np.diff(np.unique(x))
    x, y = thinned(np.column_stack([x, y]), POINTS).T
    if is_stepped and len(steps):
        x = x + JITTER * steps.min() * np.random.default_rng(0).uniform(-1, 1, len(x))
    axes.plot(x, y, ".", ms=2.5, mew=0, color="#B5B5B5", rasterized=True, zorder=1)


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


def _bins(x: Array, is_stepped: bool) -> list[Array]:
    """The rows of each value, or of each of several equally full ranges."""
    if is_stepped:
        return [np.flatnonzero(x == value) for value in np.unique(x)]  # type: ignore[misc]
    count = np.clip(len(x) // LEAST_BIN_ROWS, 1, BINS)
    places = np.searchsorted(np.quantile(x, np.arange(1, count) / count), x)
    return [np.flatnonzero(places == place) for place in np.unique(places)]  # type: ignore[misc]


def _draw_shares(axes: Axes, rows: Array, edge: tuple[int, int], levels: Sequence[object], is_category: bool) -> None:
    """A category has no mean, so each level's share of the rows is drawn, as it was seen."""
    x, codes = _complete(rows, list(edge))[:, list(edge)].T
    if not len(x):
        return
    bins = _bins(x, is_category or len(np.unique(x)) <= FEW_VALUES)
    centres = [x[own].mean() for own in bins]
    commonest = np.argsort(-np.bincount(codes.astype(int)), kind="stable")[:FEW_VALUES]
    for place, code in enumerate(sorted(commonest)):
        shares = [np.mean(codes[own] == code) for own in bins]
        line = "none" if is_category else "-"
        axes.plot(centres, shares, marker="o", ms=4, ls=line, color=colour(place), label=short(levels[code]))
    axes.set_ylim(-0.03, 1.03)


def _label(
    axes: Axes, cause: Hashable, effect: Hashable, cause_levels: Sequence[object], effect_levels: Sequence[object]
) -> None:
    axes.set_xlabel(short(cause), labelpad=2, **TEXT)
    axes.set_ylabel(f"share of {short(effect)}" if effect_levels else short(effect), labelpad=2, **TEXT)
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5))
    if cause_levels:
        names = [short(level) for level in cause_levels]
        slant = 0 if sum(map(len, names)) <= UPRIGHT_LETTERS else 40
        axes.set_xticks(range(len(names)), names, rotation=slant, ha="right" if slant else "center", parse_math=False)
    if len(axes.lines) > 2 or effect_levels:  # one line holds the rows, and one curve needs no name
        _legend(axes)


def _legend(axes: Axes) -> None:
    """Above the panel. The labels are set by hand, as Matplotlib would drop one that starts with an underscore."""
    curves = [line for line in axes.lines if not line.get_rasterized()]
    look = {"ncols": 2, "frameon": False, "fontsize": 8, "handlelength": 1.2, "columnspacing": 1, "borderaxespad": 0}
    legend = axes.legend(curves, ["-"] * len(curves), loc="lower left", bbox_to_anchor=(-0.1, 1), **look)
    for text, curve in zip(legend.get_texts(), curves):
        text.set(text=curve.get_label(), parse_math=False)
