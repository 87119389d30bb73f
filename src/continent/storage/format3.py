"""Format version 3: version 2, with pooled episodes, wild values, times, units, and what the last search found."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from continent.core.network import Array, Indices, Network
from continent.data.columns import Columns
from continent.data.episodes import Episode
from continent.data.sample import Sample
from continent.data.stamps import Stamps
from continent.default.joint import Joint
from continent.storage import format1, format2
from continent.storage.saved import Saved
from continent.storage.values import Decoder, Record


def _stamps(times: Array, units: Indices, runs: Indices, are_dates: bool) -> Stamps:
    return Stamps.blank(len(times))._replace(times=times, units=units, runs=runs, are_dates=are_dates)


# A file can name these records and no others. A later one replaces an earlier one of the same tag.
RECORDS = [
    *format2.RECORDS,
    Record("Episode", ("name", "rows", "dropped", "digest", "wild"), Episode),
    Record("Network", ("mechanisms", "bits", "savings"), Network, lambda x: (x.mechanisms, x.bits, x.savings)),
    Record(
        "Columns",
        ("only", "exclude", "variables", "left_out", "levels", "categorical", "unit", "time", "units"),
        Columns,
    ),
    Record(
        "Sample",
        ("rows", "keys", "origins", "varied", "limit", "places", "stamps"),
        Sample,
        lambda x: (x.rows, x.keys, x.origins, x.varied, x.limit, x.places, x.stamps),
    ),
    Record("Stamps", ("times", "units", "runs", "are_dates"), _stamps),
]


def decode(manifest: Mapping[str, Any], arrays: Mapping[str, Any]) -> Saved:
    """Its `search` only spared that release some work."""
    return restore({**manifest, "search": None}, Decoder(RECORDS, arrays))


def restore(manifest: Mapping[str, Any], decoder: Decoder) -> Saved:
    saved = format1.restore(manifest, decoder, take_apart=False)
    if isinstance(joint := saved.stream.algorithm, Joint):
        saved.stream.algorithm = replace(joint, pooled_to=manifest["pooled_to"], searched=decoder(manifest["search"]))
    return saved
