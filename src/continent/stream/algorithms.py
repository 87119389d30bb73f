"""Algorithms 3 and 4. Each takes a list of models and returns a new one."""

from itertools import combinations

from continent.core.model import Model, code_lengths
from continent.core.plugins import Test, Weigh, as_gain
from continent.core.threads import one_thread

Pair = tuple[Model, Model]


def update(models: list[Model], episode: Model, test: Test, relearn: bool) -> list[Model]:
    """Algorithm 3. The episode joins its firmest match, or becomes a model of its own. Compression breaks a tie."""
    firmness = [test(model, episode) for model in models]
    matches = [model for model, own in zip(models, firmness) if own and own == max(firmness)]
    if not matches:
        return [*models, episode]
    home = matches[0]
    if len(matches) > 1:
        home = matches[code_lengths(matches, episode.rows).argmin()]
    stacked = home.pool(episode, keep=None if relearn else home.network)
    return [stacked if model is home else model for model in models]


def merge(models: list[Model], gain: Weigh, guard: Test | None = None, down_to: int = 1) -> list[Model]:
    """Algorithm 4, best pair first. With a guard, only the pairs that pass it are weighed."""
    gains: dict[Pair, float | None] = {}
    while len(models) > down_to:
        known, gains = gains, {}
        for pair in combinations(models, 2):
            gains[pair] = known[pair] if pair in known else _weigh(pair, gain, guard)
        offers = {pair: saved for pair, saved in gains.items() if saved is not None}
        if not offers:
            break
        first, second = max(offers, key=offers.__getitem__)
        others = [model for model in models if model is not second]
        models = [first.pool(second) if model is first else model for model in others]
    return models


@one_thread()
def final_merge(models: list[Model], gain: Weigh, down_to: int = 1) -> list[Model]:
    """Algorithm 4 without a guard. The pairs that the gain calls clear cases go first."""
    models = merge(models, gain, as_gain(gain).screen, down_to)
    return merge(models, gain, None, down_to)


def _weigh(pair: Pair, gain: Weigh, guard: Test | None) -> float | None:
    first, second = pair
    if guard and not guard(second, first):
        return None
    return gain(first, second)
