"""What a number's parents make of it on average: a sum of their curves, and of a few products."""

from dataclasses import dataclass, replace

import numpy as np

from continent.core.network import Floats
from continent.core.tuning import TUNING
from continent.model import products
from continent.model.constants import TINY
from continent.model.design import Design, Solution
from continent.model.links import Censoring


@dataclass(frozen=True)
class Mean:
    design: Design  # a term for each parent, and then one for each pair
    pairs: list[products.Pair]
    solution: Solution
    parts: Floats  # by term and row
    values: Floats
    residuals: Floats
    bits: float  # of its numbers

    @property
    def parents(self) -> range:
        """Their terms."""
        return range(len(self.parts) - len(self.pairs))

    @property
    def in_products(self) -> tuple[int, ...]:
        kept = self.solution.kept[len(self.parents) :]
        return tuple(sorted({term for pair, count in zip(self.pairs, kept) if count for term in pair}))

    def features(self) -> Floats:
        """By which an episode may depart from it: a constant, the whole effect, each term's, and then new curves."""
        acting = np.flatnonzero(self.solution.kept)
        gains = [self.values, *self.parts[acting[:-1]]] if len(acting) else []
        terms = [self.design.term(k) for k in self.parents]
        curves = [term[k] for k in range(TUNING.departure_curves) for term in terms if k < len(term)]
        return np.array([np.ones_like(self.values), *gains, *curves])


def fit_mean(design: Design, censoring: Censoring | None, product_price: float, alone: list[int]) -> Mean:
    """The terms that act `alone` are in no product."""
    mean = _regressed(design, [], product_price)
    if len(mean.parents) - len(alone) > 1:
        mean = _with_products(mean, product_price, alone)
    return _uncensored(mean, censoring, product_price) if censoring else mean


def _regressed(design: Design, pairs: list[products.Pair], product_price: float) -> Mean:
    prices = np.zeros(len(design.first))
    prices[len(prices) - len(pairs) :] = product_price
    solution = design.solve(prices)
    parts, values = design.parts(solution)
    bits = solution.weights.size * np.log2(design.n) / 2 + prices @ (solution.kept > 0)
    return Mean(design, pairs, solution, parts, values, design.columns[design.targets[0]] - values, bits)


def _with_products(mean: Mean, price: float, alone: list[int]) -> Mean:
    pairs = products.promising(mean.design, mean.design.centred(mean.residuals), price, alone)
    if not pairs:
        return mean
    sizes = np.minimum(np.maximum(mean.solution.kept, TUNING.product_curves), mean.design.sizes)
    design = replace(mean.design, sizes=sizes)
    terms = [products.term(mean.design.term(a)[:count], design.term(b)[0]) for (a, b), count in pairs.items()]
    return _regressed(design.extended(terms, design.columns[design.targets]), list(pairs), price)


def _uncensored(mean: Mean, censoring: Censoring, product_price: float) -> Mean:
    """Stochastic EM. With the bits of its draws given back, the total is a variational bound on the true one."""
    recorded = mean.design.columns[mean.design.targets[0]]
    for _ in range(TUNING.censored_rounds):
        sd = float(np.sqrt(mean.residuals.var() + TINY))
        completed, given_back = censoring.completed(recorded, mean.values + mean.residuals.mean(), sd)
        mean = _regressed(mean.design.extended([], completed[None]), mean.pairs, product_price)
    return replace(mean, bits=mean.bits - given_back)
