"""Format version 3: version 2, with pooled episodes, wild values, times, units, and what the last search found."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from continent.core.network import Network
from continent.data.columns import Columns
from continent.data.episodes import Episode
from continent.data.sample import Sample
from continent.data.stamps import Stamps
from continent.default.findings import Searched
from continent.default.joint import Joint
from continent.default.network import Found
from continent.model.constants import Splines
from continent.paper.algorithms import Loop
from continent.storage import format1, format2
from continent.storage.saved import Saved
from continent.storage.values import Decoder, Encoder, Record

PLUGINS = ("learner", "test", "gain")
SINGLES = ("sensitivity", "period", "relearn", "max_rows", "max_models", "lags", "unit")
LISTS = ("columns", "exclude", "categorical", "forbidden", "required", "tiers")

# A file can name these records and no others. A later one replaces an earlier one of the same tag.
RECORDS = [
    *format2.RECORDS,
    Record(
        "Splines",
        ("size", "min_bits", "min_effect", "shaped", "scaled"),
        Splines,
        lambda x: (x.size, x.min_bits, x.min_effect, x.shaped, x.scaled),
    ),
    Record(
        "Episode",
        ("name", "rows", "dropped", "digest", "wild"),
        Episode,
        lambda x: (x.name, x.rows, x.dropped, x.digest, x.wild),
    ),
    Record("Network", ("mechanisms", "bits", "savings"), Network, lambda x: (x.mechanisms, x.bits, x.savings)),
    Record("Searched", ("networks", "network_bits"), Searched, lambda x: (x.networks, x.network_bits)),
    Record(
        "Found", ("parts", "parents", "departing", "pasts"), Found, lambda x: (x.parts, x.parents, x.departing, x.pasts)
    ),
    Record(
        "Columns",
        ("only", "exclude", "variables", "left_out", "levels", "categorical", "unit", "time", "units"),
        Columns,
        lambda x: (x.only, x.exclude, x.variables, x.left_out, x.levels, x.categorical, x.unit, x.time, x.units),
    ),
    Record(
        "Sample",
        ("rows", "keys", "origins", "varied", "limit", "places", "stamps"),
        Sample,
        lambda x: (x.rows, x.keys, x.origins, x.varied, x.limit, x.places, x.stamps),
    ),
    Record(
        "Stamps", ("times", "units", "runs", "are_dates"), Stamps, lambda x: (x.times, x.units, x.runs, x.are_dates)
    ),
]


def encode(saved: Saved) -> tuple[dict[str, Any], dict[str, Any]]:
    """The manifest's content, and the arrays that it names."""
    stream, algorithm, encoder = saved.stream, saved.stream.algorithm, Encoder(RECORDS)
    settings = {name: saved.arguments[name] for name in PLUGINS + SINGLES}
    settings |= {name: _as_lists(saved.arguments[name]) for name in LISTS}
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
    decoder = Decoder(RECORDS, arrays)
    saved = format1.restore(manifest, decoder, take_apart=False)
    if isinstance(joint := saved.stream.algorithm, Joint):
        saved.stream.algorithm = replace(joint, pooled_to=manifest["pooled_to"], searched=decoder(manifest["search"]))
    return saved


def _as_lists(names: Any) -> Any:
    """Columns, edges and tiers may be given as an Index, a set or the like. Those mean the same as a list."""
    if isinstance(names, str) or not isinstance(names, Collection):
        return names
    items = [_as_lists(item) for item in names]
    return tuple(items) if isinstance(names, tuple) else items
