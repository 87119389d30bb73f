"""One regression's columns: a run of curves for each term, and the targets that they explain."""

from dataclasses import dataclass

import numpy as np

from continent.core.kernels import fast_kernel
from continent.core.network import Array, Floats, Indices, Mask
from continent.model import regression
from continent.model.layout import Layout, Weighting


@dataclass(frozen=True)
class Design:
    columns: Floats  # at first those of the whole table, so that nothing is copied
    gram: Floats
    first: Indices  # by term
    sizes: Indices
    targets: Indices
    layout: Layout
    weighting: Weighting

    @property
    def n(self) -> int:
        return self.columns.shape[1]

    def term(self, k: int) -> Floats:
        return self.columns[self.first[k] : self.first[k] + self.sizes[k]]

    def terms(self) -> list[Floats]:
        return [self.term(k) for k in range(len(self.first))]

    def rebuilt(self, terms: list[Floats], targets: Floats, keep: Mask | None = None) -> "Design":
        """With other columns, or fewer rows, and so with a Gram matrix of its own."""
        columns, layout = np.concatenate([*terms, targets]), self.layout
        if keep is not None:
            columns, layout = columns.compress(keep, axis=1), layout.where(keep)
        return _laid_out(columns, layout.gram(columns, self.weighting), terms, layout, self.weighting)

    def extended(self, terms: list[Floats], targets: Floats) -> "Design":
        """With further terms, and these targets. Only their part of the Gram matrix is worked out."""
        every = [*self.terms(), *terms]
        columns, known = np.concatenate([*every, targets]), self.sizes.sum()
        places = regression.columns_of(self.first, self.sizes, self.targets[:0])
        gram = np.empty((len(columns), len(columns)), dtype=np.float32)
        gram[:known, :known] = self.gram[places[:, None], places]
        gram[:, known:] = self.layout.gram(columns, self.weighting, known)
        gram[known:, :known] = gram[:known, known:].T
        return _laid_out(columns, gram, every, self.layout, self.weighting)

    def solve(self, prices: Array) -> "Solution":
        return Solution(*regression.fitted(self.gram, self.first, self.sizes, self.targets, self.n, prices))

    def centred(self, values: Floats) -> Floats:
        return values - values.mean() if self.weighting == "pooled" else self.layout.centred(values)

    def parts(self, solution: "Solution") -> tuple[Floats, Floats]:
        """Each term's fitted curve in each row, and their sum."""
        return _parts(self.columns, self.first, solution.kept, solution.weights)


def _laid_out(columns: Floats, gram: Floats, terms: list[Floats], layout: Layout, weighting: Weighting) -> Design:
    """The columns are the terms, and then the targets."""
    sizes = np.array([len(term) for term in terms], dtype=np.int64)
    return Design(
        columns, gram, np.cumsum(sizes) - sizes, sizes, np.arange(sizes.sum(), len(columns)), layout, weighting
    )


@dataclass(frozen=True)
class Solution:
    kept: Indices  # by term: how many of its curves
    weights: Array  # by kept curve and target
    bits: float  # with Gaussian noise

    def of_term(self, k: int) -> Array:
        return self.weights[self.kept[:k].sum() :][: self.kept[k]]


@fast_kernel
def _parts(columns: Floats, first: Indices, kept: Indices, weights: Array) -> tuple[Floats, Floats]:
    parts, place = np.zeros((len(first), columns.shape[1]), dtype=np.float32), 0
    whole = np.zeros(columns.shape[1], dtype=np.float32)
    for term in range(len(first)):
        part = parts[term]
        for curve in range(kept[term]):
            weight, column = np.float32(weights[place, 0]), columns[first[term] + curve]
            for row in range(len(part)):
                part[row] += weight * column[row]
            place += 1
        for row in range(len(part)):
            whole[row] += part[row]
    return parts, whole
