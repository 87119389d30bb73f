"""Format version 2: version 1, with the order of each episode's rows, the sensitivity, and the last survey."""

from collections.abc import Collection, Mapping
from typing import Any

from continent.changes.family import Findings
from continent.changes.survey import Found
from continent.core.sample import Sample
from continent.data.columns import Columns
from continent.storage import format1
from continent.storage.saved import Saved
from continent.storage.values import Decoder, Encoder, Record

PLUGINS = ("learner", "test", "gain")
NUMBERS = ("sensitivity", "period", "relearn", "max_rows", "max_models")
LISTS = ("columns", "exclude", "categorical", "forbidden", "required", "tiers")

# A file can name these records and no others.
RECORDS = [
    *(record for record in format1.RECORDS if record.tag not in ("Columns", "Sample")),
    Record(
        "Columns",
        ("only", "exclude", "variables", "left_out", "levels", "categorical"),
        Columns,
        lambda x: (x.only, x.exclude, x.variables, x.left_out, x.levels, x.categorical),
    ),
    Record(
        "Sample",
        ("rows", "keys", "origins", "varied", "limit", "places"),
        Sample,
        lambda x: (x.rows, x.keys, x.origins, x.varied, x.limit, x.places),
    ),
    Record("Found", ("members", "findings", "network_bits"), Found, lambda x: (x.members, x.findings, x.network_bits)),
    Record(
        "Findings",
        ("graph", "changes", "kinds", "free", "selected_on", "selection_bits", "change_bits", "row_worth"),
        Findings,
        lambda x: (x.graph, x.changes, x.kinds, x.free, x.selected_on, x.selection_bits, x.change_bits, x.row_worth),
    ),
]


def encode(saved: Saved) -> tuple[dict[str, Any], dict[str, Any]]:
    """The manifest's content, and the arrays that it names."""
    stream, encoder = saved.stream, Encoder(RECORDS)
    settings = {name: saved.arguments[name] for name in PLUGINS + NUMBERS}
    settings |= {name: _as_lists(saved.arguments[name]) for name in LISTS}
    content = {
        "settings": encoder(settings, "settings"),
        "columns": encoder(stream.columns, "columns"),
        "episodes": encoder(stream.episodes, "episodes_"),
        "metadata": encoder(saved.metadata, "metadata_"),
        "models": encoder([(model.episodes, model.sample, model.kept) for model in stream.models], "models_"),
        "networks": encoder(stream.networks(), "networks"),
        "survey": encoder(stream.found, "survey"),
    }
    return content, encoder.arrays


def decode(manifest: Mapping[str, Any], arrays: Mapping[str, Any]) -> Saved:
    decoder = Decoder(RECORDS, arrays)
    saved = format1.restore(manifest, decoder)
    saved.stream.found = decoder(manifest["survey"])
    return saved


def _as_lists(names: Any) -> Any:
    """Columns, edges and tiers may be given as an Index, a set or the like. Those mean the same as a list."""
    if isinstance(names, str) or not isinstance(names, Collection):
        return names
    items = [_as_lists(item) for item in names]
    return tuple(items) if isinstance(names, tuple) else items
