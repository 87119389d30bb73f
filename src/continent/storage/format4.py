"""Format version 4: version 3, with the rows' groups and sorting, `series`, `targets`, and probabilities."""

from collections.abc import Collection, Mapping
from typing import Any

from continent.core.findings import Firmness
from continent.data.columns import Columns
from continent.data.episodes import Episode
from continent.data.stamps import Stamps
from continent.default.findings import Searched
from continent.default.joint import Joint
from continent.default.network import Found
from continent.model.constants import Splines
from continent.paper.algorithms import Loop
from continent.storage import format3
from continent.storage.saved import Saved
from continent.storage.values import Decoder, Encoder, Record

PLUGINS = ("learner", "test", "gain")
SINGLES = ("sensitivity", "period", "relearn", "max_rows", "max_models", "lags", "unit", "series")
LISTS = ("columns", "exclude", "categorical", "forbidden", "required", "tiers")

# A file can name these records and no others. A later one replaces an earlier one of the same tag.
RECORDS = [
    *format3.RECORDS,
    Record.of_fields(Splines, "size min_bits min_effect shaped scaled"),
    Record.of_fields(Searched, "networks network_bits"),
    Record.of_fields(Found, "parts parents departing pasts tidiness presence directions"),
    Record.of_fields(Firmness, "margin is_firm doubts probability"),
    Record.of_fields(Episode, "name rows dropped digest wild sorted_by"),
    Record.of_fields(Columns, "only exclude variables left_out levels categorical unit time units groups"),
    Record.of_fields(Stamps, "times units runs groups sorting are_dates"),
]


def encode(saved: Saved) -> tuple[dict[str, Any], dict[str, Any]]:
    """The manifest's content, and the arrays that it names."""
    stream, algorithm, encoder = saved.stream, saved.stream.algorithm, Encoder(RECORDS)
    settings = {name: saved.arguments[name] for name in PLUGINS + SINGLES}
    settings |= {name: _as_lists(saved.arguments[name]) for name in LISTS}
    settings["targets"] = stream.settings.targets or None
    models = [(own.episodes, own.sample, own.kept) for own in algorithm.models] if isinstance(algorithm, Loop) else []
    joint = algorithm if isinstance(algorithm, Joint) else None
    content = {
        "settings": encoder(settings, "settings"),
        "columns": encoder(stream.columns, "columns"),
        "episodes": encoder(stream.episodes, "episodes_"),
        "metadata": encoder(saved.metadata, "metadata_"),
        "models": encoder([(*part, None) for part in joint.parts] if joint else models, "models_"),
        "pooled_to": joint.pooled_to if joint else 0,
        "search": encoder(joint.known_search() if joint else None, "search"),
    }
    return content, encoder.arrays


def decode(manifest: Mapping[str, Any], arrays: Mapping[str, Any]) -> Saved:
    return format3.restore(manifest, Decoder(RECORDS, arrays))


def _as_lists(names: Any) -> Any:
    """Columns, edges and tiers may be given as an Index, a set or the like. Those mean the same as a list."""
    if isinstance(names, str) or not isinstance(names, Collection):
        return names
    items = [_as_lists(item) for item in names]
    return tuple(items) if isinstance(names, tuple) else items
