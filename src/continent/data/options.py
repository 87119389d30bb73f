"""What a user can say about how files are read and split."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    """How files are read and split: the command line's options of the same names."""

    sep: str | None = None
    decimal: str | None = None
    thousands: str | None = None
    encoding: str = "utf-8"
    skip_rows: int = 0
    header: bool | None = None
    sheet: str | None = None
    by: str | Sequence[str] | None = None
    per: str | None = None
    date_format: str | None = None
    missing: Sequence[str] = ()
    order_by: Sequence[str] = ()
    skip_small: bool = False

    @property
    def keys(self) -> list[str]:
        """The columns that split the table."""
        return [self.by] if isinstance(self.by, str) else list(self.by or ())

    @property
    def decimal_mark(self) -> str:
        """Where points part the thousands, it can only be the comma."""
        return self.decimal or ("," if self.thousands == "." else ".")
