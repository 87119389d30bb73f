"""Format version 1. Every name in a file is spelt out here, so the classes are free to change theirs."""

from collections.abc import Mapping
from typing import Any

from continent.core.network import Additive, Curve, GaussianNoise, Mechanism, Network
from continent.data.columns import Columns
from continent.data.episodes import Episode
from continent.data.sample import Part, Sample
from continent.default.joint import by_episode
from continent.model.constants import Splines
from continent.paper.globe import Globe
from continent.paper.tests import PlainGain, ResidualTest, SelectionGain
from continent.storage.saved import Saved
from continent.storage.values import Decoder, Record
from continent.stream.settings import Settings
from continent.stream.stream import Stream, resumed

SHAPED = object()  # stands for the noise of a learner that is gone


def dropped(*_: object) -> None:
    """For a record that only spared some work, or that stood for the default."""


def _splines(size: int, min_bits: float, min_effect: float, shaped: bool, scaled: bool) -> Splines:
    """Up to format 3, these were the default's prices. A model that had them goes on with today's."""
    if (min_bits, min_effect) == (8.0, 0.01):
        return Splines(size, shaped=shaped, scaled=scaled)
    return Splines(size, min_bits, min_effect, shaped, scaled)


def _network(mechanisms: tuple[Mechanism, ...], bits: float, savings: dict[tuple[int, int], float]) -> Network | None:
    """None if it must be learned anew from the stored rows."""
    return None if any(own.noise is SHAPED for own in mechanisms) else Network(mechanisms, bits, savings)


# A file can name these records and no others.
RECORDS = [
    Record("Globe", ("knots", "min_bits"), Globe, lambda x: (x.knots, x.min_bits)),
    Record("Splines", ("size", "min_bits", "min_effect", "shaped", "scaled"), _splines),
    Record("ResidualTest", ("alpha",), ResidualTest, lambda x: (x.alpha,)),
    Record("OverlapTest", ("alpha",), dropped),
    Record("PlainGain", (), PlainGain, lambda x: ()),
    Record("SelectionGain", ("tolerance", "determined"), SelectionGain, lambda x: (x.tolerance, x.determined)),
    Record("OverlapGain", ("alpha", "tolerance"), dropped),
    Record("Columns", ("only", "exclude", "variables", "left_out"), Columns),
    Record("Episode", ("name", "rows", "dropped", "digest"), Episode),
    Record("Sample", ("rows", "keys", "origins", "varied", "limit"), Sample),
    Record("Network", ("mechanisms", "bits", "savings"), _network),
    Record("Mechanism", ("mean", "noise"), Mechanism, lambda x: (x.mean, x.noise)),
    Record("Additive", ("intercept", "curves"), Additive, lambda x: (x.intercept, x.curves)),
    Record("Curve", ("knots", "values"), Curve, lambda x: (x.knots, x.values)),
    Record("GaussianNoise", ("sd",), GaussianNoise, lambda x: (x.sd,)),
    Record("ShapedNoise", (), lambda: SHAPED),
]


def decode(manifest: Mapping[str, Any], arrays: Mapping[str, Any]) -> Saved:
    """Its rows have lost their order, so the default takes them as independent."""
    return restore(manifest, Decoder(RECORDS, arrays), take_apart=True)


def restore(manifest: Mapping[str, Any], decoder: Decoder, take_apart: bool) -> Saved:
    """From the keys that later versions have too. With `take_apart`, the default gets each episode on its own."""
    arguments = decoder(manifest["settings"])
    stream = Stream(Settings.checked(arguments))
    stream.columns = decoder(manifest["columns"])
    stream.episodes = decoder(manifest["episodes"])
    if running := decoder(manifest["models"]):
        parts = [Part(episodes, sample) for episodes, sample, _ in running]
        parts = list(by_episode(parts)) if take_apart and stream.settings.is_joint else parts
        stream.algorithm = resumed(stream.settings, stream.columns, parts, [kept for _, _, kept in running])
    return Saved(arguments, stream, decoder(manifest["metadata"]))
