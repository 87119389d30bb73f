"""What a metric is given. See docs/reference/metrics.md."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from continent_bench.answers import Break, Graph, Link, Rows


@dataclass(frozen=True)
class Case:
    """A run's final answer beside its truth. What the method does not report, or the data does not tell, is None."""

    truth: Graph | None  # None if no graph is known, or if the contexts share none
    graph: Graph  # the prediction, under the row's aggregate
    firm: Graph | None = None  # the edges whose direction the method vouches for
    changes: NDArray[np.int64] | None = None  # by episode and variable: which mechanism holds; 0 is the usual one
    true_changes: NDArray[np.int64] | None = None
    tiers: list[list[int]] | None = None  # variables, earliest first
    labels: list[int] | None = None  # by episode: its index in `graphs`
    true_labels: list[int] | None = None  # by episode: its index in `true_graphs`
    graphs: list[Graph] = field(default_factory=list)  # before they were combined
    true_graphs: list[Graph] = field(default_factory=list)

    # In a time series, or where the truth has a cycle, an edge that is set both ways is two edges.
    is_series: bool = False
    links: list[Link] | None = None
    true_links: list[Link] | None = None
    breaks: list[Break] | None = None
    true_breaks: list[Break] | None = None
    break_rows: list[tuple[int, int]] | None = None  # episode and row, where no variable is named
    true_break_rows: list[tuple[int, int]] | None = None
    tolerance: int = 0  # a break that is reported within so many rows of a true one has found it

    suspects: list[int] | None = None  # of an incident, the likeliest origin first
    origins: list[int] | None = None  # a suspect is right if it is one of these

    scores: Rows | None = None  # by cause and effect; higher is likelier
    probabilities: Rows | None = None

    @property
    def pairs(self) -> list[tuple[Graph, Graph]]:
        """The true and the predicted graph: once, or per episode where the contexts share no graph, or not at all."""
        if self.truth is not None:
            return [(self.truth, self.graph)]
        if not self.true_graphs or not self.true_labels:
            return []
        truths = [self.true_graphs[label] for label in self.true_labels]
        if self.labels:
            return [(truth, self.graphs[label]) for truth, label in zip(truths, self.labels)]
        has_one_each = len(self.graphs) == len(truths)
        return list(zip(truths, self.graphs if has_one_each else [self.graph] * len(truths)))
