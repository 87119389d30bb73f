"""Format version 1. Every name in a file is spelt out here, so the classes are free to change theirs."""

from collections.abc import Collection, Mapping
from typing import Any

from continent.contexts.comparison import OverlapGain, OverlapTest
from continent.contexts.paper import PlainGain, ResidualTest, SelectionGain
from continent.core.knowledge import Constraints
from continent.core.model import Model
from continent.core.network import Additive, Curve, GaussianNoise, Mechanism, Network
from continent.core.sample import Sample
from continent.data.columns import Columns
from continent.data.episodes import Episode
from continent.globe import Globe
from continent.splines import Splines
from continent.splines.noise import ShapedNoise
from continent.storage.saved import Saved
from continent.storage.values import Decoder, Encoder, Record
from continent.stream.settings import Settings
from continent.stream.stream import Stream

PLUGINS = ("learner", "test", "gain")
NUMBERS = ("period", "relearn", "max_rows", "max_models")
LISTS = ("columns", "exclude", "forbidden", "required", "tiers")

# A file can name these records and no others.
RECORDS = [
    Record("Globe", ("knots", "min_bits"), Globe, lambda x: (x.knots, x.min_bits)),
    Record(
        "Splines",
        ("size", "min_bits", "min_effect", "shaped", "scaled", "constraints"),
        Splines,
        lambda x: (x.size, x.min_bits, x.min_effect, x.shaped, x.scaled, x.constraints),
    ),
    Record(
        "Constraints",
        ("forbidden_edges", "required_edges"),
        Constraints,
        lambda x: (x.forbidden_edges, x.required_edges),
    ),
    Record("ResidualTest", ("alpha",), ResidualTest, lambda x: (x.alpha,)),
    Record("OverlapTest", ("alpha",), OverlapTest, lambda x: (x.alpha,)),
    Record("PlainGain", (), PlainGain, lambda x: ()),
    Record("SelectionGain", ("tolerance", "determined"), SelectionGain, lambda x: (x.tolerance, x.determined)),
    Record("OverlapGain", ("alpha", "tolerance"), OverlapGain, lambda x: (x.alpha, x.tolerance)),
    Record(
        "Columns",
        ("only", "exclude", "variables", "left_out"),
        Columns,
        lambda x: (x.only, x.exclude, x.variables, x.left_out),
    ),
    Record("Episode", ("name", "rows", "dropped", "digest"), Episode, lambda x: (x.name, x.rows, x.dropped, x.digest)),
    Record(
        "Sample",
        ("rows", "keys", "origins", "varied", "limit"),
        Sample,
        lambda x: (x.rows, x.keys, x.origins, x.varied, x.limit),
    ),
    Record("Network", ("mechanisms", "bits", "savings"), Network, lambda x: (x.mechanisms, x.bits, x.savings)),
    Record("Mechanism", ("mean", "noise"), Mechanism, lambda x: (x.mean, x.noise)),
    Record("Additive", ("intercept", "curves"), Additive, lambda x: (x.intercept, x.curves)),
    Record("Curve", ("knots", "values"), Curve, lambda x: (x.knots, x.values)),
    Record("GaussianNoise", ("sd",), GaussianNoise, lambda x: (x.sd,)),
    Record(
        "ShapedNoise", ("by_mean", "by_parents", "shape"), ShapedNoise, lambda x: (x.by_mean, x.by_parents, x.shape)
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
    }
    return content, encoder.arrays


def decode(manifest: Mapping[str, Any], arrays: Mapping[str, Any]) -> Saved:
    decoder = Decoder(RECORDS, arrays)
    arguments = decoder(manifest["settings"])
    stream = Stream(Settings.checked(arguments))
    stream.columns = decoder(manifest["columns"])
    stream.episodes = decoder(manifest["episodes"])
    stream.carried = decoder(manifest["networks"])
    if running := decoder(manifest["models"]):
        learner = stream.settings.informed_learner(stream.variables)
        stream.models = [Model(episodes, sample, learner, kept, stream.cache) for episodes, sample, kept in running]
    return Saved(arguments, stream, decoder(manifest["metadata"]))


def _as_lists(names: Any) -> Any:
    """Columns, edges and tiers may be given as an Index, a set or the like. Those mean the same as a list."""
    if isinstance(names, str) or not isinstance(names, Collection):
        return names
    items = [_as_lists(item) for item in names]
    return tuple(items) if isinstance(names, tuple) else items
