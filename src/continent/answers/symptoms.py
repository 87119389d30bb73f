"""What a suspect's new rows look like: where they depart, and their plain level there against the usual one."""

from typing import NamedTuple

import numpy as np

from continent.answers.assignment import Examined
from continent.core.network import SMALLEST, Array, Indices
from continent.core.tuning import TUNING


class Symptom(NamedTuple):
    """For a category, the means are shares of one level."""

    first: int  # the places of its first and last rows
    last: int
    mean: float  # in those rows
    usual: float  # in the known ones
    expected: float  # in those rows, from their causes
    spread: float  # of the known values
    level: int


def symptom(own: Examined, places: Indices) -> Symptom:
    """`places` are where the user would look for the episode's rows."""
    known, ranks = own.known, places[own.places]
    outcomes, usual = known.outcomes(own.values), known.outcomes(known.values)
    expected = np.tile(usual.mean(axis=0), (len(outcomes), 1))
    is_complete = ~np.isnan(own.causes).any(axis=1)
    if is_complete.any():
        expected[is_complete] = known.mean(own.causes[is_complete])

    worst = own.given_parents.stretch if own.given_parents.stretch.stop else slice(None)
    shifts = (outcomes - expected)[worst].mean(axis=0)
    level, rows = int(shifts.argmax()), np.argsort(ranks)
    if own.is_in_order and not known.levels:
        noise = max(float(known.residuals.std()), SMALLEST)
        scores = np.sign(shifts[0]) * (outcomes - expected)[rows, 0] / noise
        rows = rows[_stretch(scores, abs(shifts[0]) / noise)]
    means = (float(values[:, level].mean()) for values in (outcomes[rows], usual, expected[rows]))
    mean, usual_mean, expected_mean = means
    first, last = ranks[rows[[0, -1]]].tolist()
    return Symptom(first, last, mean, usual_mean, expected_mean, float(usual[:, level].std()), level)


def _stretch(scores: Array, shift: float) -> slice:
    """The run of rows that is likeliest to have moved up by about so much."""
    threshold = np.clip(shift / 2, SMALLEST, TUNING.faulty_row)
    gains = np.append(0, np.cumsum(2 * threshold * (scores - threshold)))
    gains[0] -= TUNING.fault_border
    gains[-1] += TUNING.fault_border
    stop = 1 + int(np.argmax(gains[1:] - np.minimum.accumulate(gains[:-1])))
    return slice(int(gains[:stop].argmin()), stop)
