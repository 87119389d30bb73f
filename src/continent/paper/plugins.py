"""The three plug-ins of the loop: the paper's A, T and TestScoreDiff. A plain function serves as any of them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from continent.core.network import Array, Network

if TYPE_CHECKING:
    from continent.paper.model import Model

# It may also have `score(rows)`, whose `bits(node, parents)` then explains its answers, and `informed(constraints)`,
# which gives the same learner under prior knowledge.
Learner = Callable[[Array], Network]

# Could the episode, which comes second, have come from the model? False or 0 is no; higher is a firmer yes.
Test = Callable[["Model", "Model"], float]

# None if two models must stay apart; otherwise, higher merges first.
Gain = Callable[["Model", "Model"], float | None]
