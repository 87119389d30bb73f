"""Smooth curves of time, with next to no noise. Any two are functions of each other, so they show no cause."""

import numpy as np
from numpy.polynomial import Chebyshev

from continent.core.network import Array, Indices
from continent.core.tuning import TUNING
from continent.model.constants import TINY


def is_trend(column: Array, episode: Indices) -> bool:
    """In each episode, a polynomial leaves little of it, and that is white noise or rounding. A walk leaves a walk."""
    is_known = ~np.isnan(column)
    values, episode = (column[is_known] - np.nanmin(column)) / np.ptp(column[is_known]), episode[is_known]
    if np.diff(values).std() > 2 * TUNING.curve_noise * values.std():  # it spares most variables the fit
        return False
    starts = np.flatnonzero(np.diff(episode)) + 1
    left, moves = [], []
    for times, own in zip(np.split(np.flatnonzero(is_known), starts), np.split(values, starts)):
        degree = min(TUNING.curve_degree, len(own) // TUNING.shortest)
        moves.append(own - own.mean())
        left.append(own - Chebyshev.fit(times, own, degree, full=True)[0](times) if degree else moves[-1])
    noise, whole = np.concatenate(left), np.concatenate(moves).var()
    is_white = noise[1:] @ noise[:-1] < 2 * TUNING.series * (noise @ noise)
    is_exact = noise.var() < TINY * whole and np.diff(values, 2).std() < np.diff(values).std()
    return bool(is_exact or (is_white and noise.var() < TUNING.curve_noise**2 * whole))
