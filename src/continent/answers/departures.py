"""How rows depart from a mechanism, at the same values of its parents: by an offset, a gain, a curve or a scale."""

from typing import NamedTuple

import numpy as np

from continent.answers.answer import Kind
from continent.answers.mechanisms import FittedMechanism
from continent.core.network import SMALLEST, Array, Mask
from continent.core.tuning import TUNING


class Departure(NamedTuple):
    kind: Kind
    amount: float | None  # a difference in the variable's units or in a level's share, a ratio, or a held value
    weight: float = np.inf  # how far it moves a typical row, in standard deviations of the noise
    causes: tuple[int, ...] = ()  # that it is about
    level: int = -1  # of a category
    before: float = np.nan  # of an offset: the mean that the rows would have had


def departures(
    usual: FittedMechanism, values: Array, causes: Array, fitted: Array | None = None, baseline: Mask | None = None
) -> list[Departure]:
    """The rows' departures, the largest first. `fitted` are their means under a mechanism of their own.

    With a `baseline`, only those of the usual mechanism's rows are to count as usual.
    """
    residuals = usual.residuals if baseline is None or not baseline.any() else usual.residuals[baseline]
    means, outcomes = usual.mean(causes) + residuals.mean(axis=0), usual.outcomes(values)
    if usual.levels:
        return [_of_shares(usual, outcomes, means, fitted)]

    unit = float(np.ptp(np.append(values, means))) or 1.0  # so that no square overflows
    values, means = values / unit, means[:, 0] / unit
    offset = float(np.mean(values - means))
    own = means + offset if fitted is None else fitted[:, 0] / unit
    noise = max(float(np.std(values - own)), SMALLEST)
    # Under a logarithm, an offset multiplies the effects and the noise by this too. That is no further change.
    in_step = values.mean() / means.mean() if min(values.min(), means.mean()) > 0 else 1.0

    picks = np.random.default_rng(0).integers(len(values), size=TUNING.noise_draws)
    drawn = usual.draw(causes[picks], (np.arange(TUNING.noise_draws) + 0.5) / TUNING.noise_draws) / unit
    ratio = noise / max(float(np.std(drawn - means[picks])), SMALLEST)
    as_a_shift = np.sqrt(2) * min(abs(np.log(ratio)), abs(np.log(ratio / in_step)))  # that is as easy to see
    found = [
        Departure("offset", offset * unit, abs(offset) / noise, before=means.mean() * unit),
        Departure("scale", ratio, as_a_shift),
    ]
    if usual.parents and fitted is not None:
        parts = np.column_stack([usual.curve(k, column) / unit for k, column in enumerate(causes.T)])
        gain, moved, changed = _gain(values - means - offset, means - means.mean(), parts - parts.mean(axis=0))
        unexplained = min(abs(gain - in_step) / max(abs(gain - 1), SMALLEST), 1.0)
        amplified = tuple(usual.parents[k] for k in changed)
        found.append(Departure("gain", gain, unexplained * moved.std() / noise, amplified))
        bent = usual.parents[int(np.argmax([_explained(own - means, column) for column in causes.T]))]
        found.append(Departure("curve", np.std(own - means) * unit, np.std(own - means - moved) / noise, (bent,)))
    shift, spread = _on_the_link(usual, values * unit, causes)
    if shift > max(found[0].weight, 2 * spread):  # the rest may only follow from that shift
        others = [side._replace(weight=min(side.weight, spread)) for side in found[1:]]
        found = [found[0]._replace(weight=shift), *others]
    return sorted(found, key=lambda side: -side.weight)


def _on_the_link(usual: FittedMechanism, values: Array, causes: Array) -> tuple[float, float]:
    """The weights of an offset and of a scale where the noise is even. In a skewed variable, a few rows hide those."""
    known, new = usual.deviations(usual.values, usual.causes), usual.deviations(values, causes)
    unit = np.ptp(np.append(known, new)) or 1.0
    known_noise, new_noise = (max(float(np.std(noise / unit)), SMALLEST) for noise in (known, new))
    shift = abs(new.mean() - known.mean()) / unit / new_noise
    return float(shift), float(np.sqrt(2) * abs(np.log(new_noise / known_noise)))


def _gain(left: Array, signal: Array, parts: Array) -> tuple[float, Array, list[int]]:
    """The gain, what it adds to each row, and the parents that it is on: all, or else the one that it moves most."""
    extras = np.linalg.lstsq(parts, left, rcond=None)[0]
    whole = np.linalg.lstsq(signal[:, None], left, rcond=None)[0][0]
    if np.var(whole * signal) >= TUNING.one_gain * np.var(parts @ extras):
        return 1 + whole, whole * signal, list(range(parts.shape[1]))
    most = int((parts * extras).std(axis=0).argmax())
    return 1 + extras[most], extras[most] * parts[:, most], [most]


def _explained(values: Array, column: Array) -> float:
    """The variance of their means in a few equally full ranges of the column."""
    bins = np.searchsorted(np.quantile(column, np.linspace(0, 1, 13)[1:-1]), column)
    return float(np.var((np.bincount(bins, values) / np.maximum(np.bincount(bins), 1))[bins]))


def _of_shares(usual: FittedMechanism, outcomes: Array, means: Array, fitted: Array | None) -> Departure:
    """The shift of the level whose share moves most, or the typical move if those of the rows cancel."""
    shifts = (outcomes - means).mean(axis=0)
    level = 1 if usual.levels == 2 else int(np.abs(shifts).argmax())
    moves = 0.0 if fitted is None else float(np.abs(fitted - means).mean(axis=0).max())
    if usual.parents and 2 * abs(shifts[level]) < moves:
        return Departure("curve", moves, causes=tuple(usual.parents))
    return Departure("offset", shifts[level], level=level)
