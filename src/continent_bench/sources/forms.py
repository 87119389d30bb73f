"""The kinds of column that real tables have. A form turns an equation's result into the value that is recorded.

The children see only that value, so the true graph holds among the recorded columns.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Rows
from continent_bench.sources.mechanisms import Function, Mechanism

LOG_SD = 0.8  # of a skewed variable; its skewness is then about 4, as that of incomes
CAPPED_SHARES = (0.2, 0.4)  # of the rows, which lie at the cap
TYPICAL_COUNT = 3.0  # low enough for zeros and many ties
LOG_RATE_SD = 0.8  # the parents then explain more of a count than its Poisson noise does
RATE_BOUND = 6.0  # standard deviations; it keeps a count finite under heavy-tailed noise
LEVEL_COUNTS = (2, 3, 4, 5)
LEVEL_EVENNESS = 10.0  # the Dirichlet concentration of the levels' shares, at which no level is rare


@dataclass(frozen=True)
class Form:
    record: Callable[[Rows, Generator], Rows]  # from the equation's result, which has variance 1
    standardise: Function = np.asarray  # from the recorded value to the argument of a child's function
    levels: int = 0  # how many, if they are unordered

    def draw_effect(self, mechanism: Mechanism, rng: Generator) -> Function:
        """What such a variable adds to a child. Unordered levels each add an amount of their own."""
        if self.levels:
            amounts = rng.permutation(np.linspace(-1, 1, self.levels))
            return lambda codes: amounts[codes.astype(int)]
        function = mechanism(rng)
        return lambda values: function(self.standardise(values))


PLAIN = Form(lambda result, rng: result)


def _skewed(usual: Rows, rng: Generator) -> Form:
    """Log-normal, if the result is normal. It acts on its children through its logarithm."""
    return Form(lambda result, rng: np.exp(LOG_SD * result), lambda values: np.log(values) / LOG_SD)


def _capped(usual: Rows, rng: Generator) -> Form:
    """It has a ceiling or a floor."""
    share = rng.uniform(*CAPPED_SHARES)
    floor, ceiling = np.quantile(usual, [share, 1 - share])
    low, high = rng.choice([(floor, np.inf), (-np.inf, ceiling)])
    capped = np.clip(usual, low, high)
    centre, scale = capped.mean(), capped.std()
    return Form(lambda result, rng: np.clip(result, low, high), lambda values: (values - centre) / scale)


def _counted(usual: Rows, rng: Generator) -> Form:
    """Poisson, with a log link. It acts on its children through the logarithm of one more than itself."""

    def count(result: Rows, rng: Generator) -> Rows:
        bounded = np.clip(result, -RATE_BOUND, RATE_BOUND)
        rate = TYPICAL_COUNT * np.exp(LOG_RATE_SD * bounded)
        return rng.poisson(rate).astype(float)

    logs = np.log1p(count(usual, rng))
    centre, scale = logs.mean(), logs.std()
    return Form(count, lambda values: (np.log1p(values) - centre) / scale)


def _categorical(usual: Rows, rng: Generator) -> Form:
    """Each level is a range of the result. Their codes are in random order."""
    levels = int(rng.choice(LEVEL_COUNTS))
    shares = rng.dirichlet(np.full(levels, LEVEL_EVENNESS))
    borders = np.quantile(usual, np.cumsum(shares)[:-1])
    codes = rng.permutation(levels).astype(float)
    return Form(lambda result, rng: codes[np.digitize(result, borders)], levels=levels)


FORMS: dict[str, Callable[[Rows, Generator], Form]] = {  # each is fitted to a sample of the equation's usual results
    "skewed": _skewed,
    "capped": _capped,
    "counted": _counted,
    "categorical": _categorical,
}
