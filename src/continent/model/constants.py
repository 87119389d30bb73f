"""The default's settings, and the limits of its arithmetic. The numbers that were chosen are in core/tuning.py."""

from dataclasses import dataclass

from continent.core.errors import check_number


@dataclass(frozen=True)
class Splines:
    """The default's settings, as in `set_params(learner__min_effect=0)`."""

    size: int = 24  # the most curves for a number as a parent: enough for each hour of a day
    min_bits: float = 0.0  # what an edge must save beyond its own cost. Its probability then sorts out chance
    min_effect: float = 0.002  # and so many bits a row, or with many rows the slightest misfit would earn an edge
    shaped: bool = True  # noise may have any shape
    scaled: bool = True  # its scale may follow the mean

    def __post_init__(self) -> None:
        check_number("size", self.size, 2, whole=True)
        check_number("min_bits", self.min_bits, 0)
        check_number("min_effect", self.min_effect, 0)

    @property
    def min_change(self) -> float:
        """In bits a row: what a change, a delay or a product must save. No probability sorts those out afterwards."""
        return max(self.min_effect, min(5 * self.min_effect, 0.01))


TINY = 1e-6  # a share of a variance that counts as none, since the columns have seven digits
RIDGE = 1e-5  # well above their rounding errors, so that collinear curves stay solvable
