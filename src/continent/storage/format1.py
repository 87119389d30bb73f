"""Format version 1. Every name in a file is spelt out here, so the classes are free to change theirs."""

from collections.abc import Mapping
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
from continent.storage.values import Decoder, Record
from continent.stream.joint import by_episode
from continent.stream.settings import Settings
from continent.stream.stream import Stream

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


def decode(manifest: Mapping[str, Any], arrays: Mapping[str, Any]) -> Saved:
    """Its rows have lost their order, so the default takes them as independent. It surveys them anew."""
    saved = restore(manifest, Decoder(RECORDS, arrays))
    if saved.stream.settings.is_joint:
        saved.stream.models, saved.stream.carried = by_episode(saved.stream.models), {}
    return saved


def restore(manifest: Mapping[str, Any], decoder: Decoder) -> Saved:
    """From the keys that later versions have too."""
    arguments = decoder(manifest["settings"])
    stream = Stream(Settings.checked(arguments))
    stream.columns = decoder(manifest["columns"])
    stream.episodes = decoder(manifest["episodes"])
    stream.carried = decoder(manifest["networks"])
    if running := decoder(manifest["models"]):
        learner = stream.settings.informed_learner(stream.variables)
        stream.models = [Model(episodes, sample, learner, kept, stream.cache) for episodes, sample, kept in running]
    return Saved(arguments, stream, decoder(manifest["metadata"]))
