"""What the score gives for one variable and one set of parents."""

from collections.abc import Callable
from dataclasses import dataclass

from continent.core.network import Array, Floats
from continent.model.departures import Departures


@dataclass(frozen=True)
class Fit:
    bits: float
    residuals: Floats | None  # of a number, standardised
    by_row: Callable[[], Array]  # each row's bits, without any price
    departures: Callable[[], Departures]  # those that it has, or else those that its residuals suggest
    is_scaled: bool = False  # does the size of its noise follow anything?
    in_products: tuple[int, ...] = ()  # the parents that act in one, by their places

    def noise(self) -> Floats:
        """A category's is that of the level that it explains worst."""
        if self.residuals is not None:
            return self.residuals
        by_level = self.departures().residuals
        return by_level[by_level.var(axis=1).argmax()]
