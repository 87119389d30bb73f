"""Format version 2: version 1, with the order of each episode's rows, categories, and the sensitivity."""

from collections.abc import Mapping
from typing import Any

from continent.data.columns import Columns
from continent.data.sample import Sample
from continent.storage import format1
from continent.storage.saved import Saved
from continent.storage.values import Decoder, Record

# A file can name these records and no others. A later one replaces an earlier one of the same tag.
RECORDS = [
    *format1.RECORDS,
    Record("Columns", ("only", "exclude", "variables", "left_out", "levels", "categorical"), Columns),
    Record("Sample", ("rows", "keys", "origins", "varied", "limit", "places"), Sample),
]


def decode(manifest: Mapping[str, Any], arrays: Mapping[str, Any]) -> Saved:
    """Its `survey` only spared that release a search."""
    return format1.restore(manifest, Decoder(RECORDS, arrays), take_apart=True)
