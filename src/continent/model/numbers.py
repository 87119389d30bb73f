"""The bits of a number, given its mean. Each step takes something out of the residuals, and pays for it."""

import numpy as np

from continent.core.network import Array, Floats
from continent.core.tuning import TUNING
from continent.model import noise, units
from continent.model.constants import Splines
from continent.model.departures import Departures
from continent.model.fit import Fit
from continent.model.layout import less_means
from continent.model.mean import Mean

Scale = tuple[noise.Bins, Floats]  # each row's bin, and each bin's scale


def fit_number(mean: Mean, may_depart: bool, settings: Splines) -> Fit:
    layout, residuals = mean.design.layout, mean.residuals.copy()
    if (
        layout.units is not None and layout.has_units
    ):  # only traits may explain the units' levels: all else may just go along with them
        inside = [less_means(part, layout.units) for part in mean.parts]
        residuals += sum(part - own for part, own in zip(mean.parts, inside) if own.std() > TUNING.inside * part.std())
    size_bits = noise.standardise(residuals)  # all that the residuals' size stood for
    bits, by_skew = mean.bits, noise.saved_by_skew(residuals) if settings.shaped and layout.is_series else 0.0

    dependence = layout.dependence(residuals)
    if layout.is_series or layout.has_units:
        size_bits += layout.whiten(residuals[None], dependence) + noise.standardise(residuals)

    def features() -> Floats:
        own = mean.features()
        layout.whiten(own, dependence)
        return own

    if settings.scaled and layout.units is not None and layout.has_units:
        sizes, saved = units.scales(residuals, layout.units)
        if saved > 0:
            residuals /= sizes
            noise.standardise(residuals)
            size_bits -= saved

    found, scales = None, []
    if may_depart:
        found = Departures(features(), residuals[None], layout, settings.min_change)
        bits += found.take_out(residuals)
        size_bits += noise.standardise(residuals)

    for driver in drivers(mean) if settings.scaled else []:
        bins = noise.bins_of(driver, TUNING.scale_bins)
        ratios, saved = noise.scales(residuals, bins)
        if saved > 0:
            noise.rescale(residuals, bins, ratios)
            size_bits += noise.standardise(residuals)
            bits -= saved
            scales.append((bins, ratios))

    if settings.shaped and (stretch := noise.shorten_tails(residuals)):
        size_bits += stretch + noise.standardise(residuals)
    saved, shape = _shape(residuals, is_root=not len(mean.parts)) if settings.shaped else (0.0, None)
    return Fit(
        bits + size_bits + len(residuals) * noise.GAUSSIAN_BITS - max(saved, by_skew),
        residuals,
        lambda: _by_row(residuals, found, scales, shape) + size_bits / len(residuals),
        lambda: found or Departures(features(), residuals[None], layout, settings.min_change),
        bool(scales),
        mean.in_products,
    )


def drivers(mean: Mean) -> list[Floats]:
    """What the noise's scale may follow: the mean, each parent, and in a series the value in the row before."""
    design = mean.design
    lines = [design.term(k)[0] for k in mean.parents]
    if design.layout.follows is not None and design.layout.has_pasts:
        lines.append(np.roll(design.columns[design.targets[0]], 1) * design.layout.follows)
    if not mean.solution.weights.size:
        return lines
    standard = mean.values.copy()
    noise.standardise(standard)
    return [standard, *lines]


def _shape(residuals: Floats, is_root: bool) -> tuple[float, Array | None]:
    """What a free shape saves over a bell curve.

    Under heavy tails, least squares misses the best curve, by more in one direction of an edge than in the other. So
    the saving is trusted only as far as least squares is efficient. A root has no curve to miss, but would win every
    close contest if it were trusted in full, so it takes the geometric mean.
    """
    n = len(residuals)
    bits, by_bin = noise.shape(residuals)
    saved = n * noise.GAUSSIAN_BITS - bits - np.log2(n)
    trust = np.sqrt(noise.efficiency(residuals)) if is_root else noise.efficiency(residuals)
    return (saved * trust, by_bin) if saved > 0 else (0.0, None)


def _by_row(residuals: Floats, departures: Departures | None, scales: list[Scale], shape: Array | None) -> Array:
    if shape is None:
        bits = noise.GAUSSIAN_BITS + (residuals.astype(float) ** 2 - 1) / np.log(4)
    else:
        bits = shape[noise.bins_of(residuals, TUNING.shape_bins)]
    for bins, ratios in scales:
        bits += np.log2(ratios)[bins]
    return bits + departures.scale_bits() if departures else bits
