"""Root causes with no graph: rank each variable by how far its own values have moved from its healthy ones."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from scipy.stats import iqr

from continent_bench.answers import Answer, Rows, Unsupported, from_edges
from continent_bench.methods._series import at_its_best

TINY = 1e-12  # in place of a spread of 0, so that a constant which moves comes first, and one which does not comes last

# The centre and the spread of a variable's healthy values.
SCALES: dict[str, Callable[[Rows], tuple[float, float]]] = {
    "standard deviations": lambda values: (values.mean(), values.std()),
    "interquartile ranges": lambda values: (float(np.median(values)), iqr(values) or values.std()),
}
# One number from its deviations in the incident.
SHIFTS: dict[str, Callable[[Rows], float]] = {
    "mean": lambda deviations: abs(deviations.mean()),
    "root mean square": lambda deviations: np.sqrt(np.mean(deviations**2)),
    "largest": lambda deviations: np.abs(deviations).max(),
}


def run(episodes: list[Rows], seed: int, *, floors: Sequence[float] = (0,)) -> Answer:
    """A floor is the least spread, as a share of the centre. Without one, a near constant leads on any small move."""
    if len(episodes) != 2:
        raise Unsupported("it takes healthy rows and one incident")
    healthy, incident = ([values[~np.isnan(values)] for values in rows.T] for rows in episodes)
    answers = {}
    for floor, shift, scale in product(floors, SHIFTS, SCALES):
        sizes = [_size(usual, new, shift, scale, floor) for usual, new in zip(healthy, incident)]
        suspects = np.argsort(np.negative(sizes), kind="stable").tolist()
        name = f"{shift}, in {scale}" + f" of at least {floor:.1%} of the centre" * bool(floor)
        answers[name] = Answer([from_edges([], len(sizes))], suspects=suspects)
    return at_its_best(answers)


def _size(usual: Rows, new: Rows, shift: str, scale: str, floor: float) -> float:
    """A variable that has only gaps on either side has not moved."""
    if not len(usual) or not len(new):
        return 0.0
    centre, spread = SCALES[scale](usual)
    return SHIFTS[shift]((new - centre) / max(spread, floor * abs(centre), TINY))
