import numpy as np
import pytest

from continent import Continent
from continent.core.tuning import TUNING
from continent.explain import differences, direction_bits, selected_on, summary


def test_a_linear_gaussian_chain_is_a_toss_up_and_a_collider_is_not(rng):
    noise = rng.normal(size=(3000, 7))
    rows = np.column_stack([noise[:, :4].cumsum(axis=1), noise[:, 4:6], noise[:, 4:].sum(axis=1)])
    model = Continent().fit([rows])
    margins = direction_bits(model, 0)
    assert {(edge.cause, edge.effect) for edge in model.answer_.edges if edge.direction == "firm"} == {(4, 6), (5, 6)}
    assert max(bits for (cause, _), bits in margins.items() if cause < 4) < TUNING.toss_up
    assert len(margins) == 5


def test_nonlinear_directions_are_firm_and_required_ones_are_given(chain):
    [context] = summary(Continent(required=[(0, 1)]).fit([chain()]))["contexts"]
    assert {(e["cause"], e["effect"]): e["direction"] for e in context["edges"]} == {(2, 0): "firm", (0, 1): "given"}


@pytest.mark.parametrize("selection", ["none", "hard", "soft"])
def test_the_selected_variable_is_named(make_stream, selection):
    stream = make_stream(selection=selection, episodes=[4])
    assert selected_on(Continent().fit(stream.episodes), 0) == stream.truth.selected[0]


def test_a_gap_between_episodes_is_reported(chain):
    rows = chain(3000)
    low, middle, high = np.split(rows[np.argsort(rows[:, 2])], 3)
    assert [summary(Continent().fit([low, other]))["contexts"][0]["gap"] for other in (middle, high)] == [False, True]


@pytest.mark.filterwarnings("ignore::continent.InputWarning")
def test_missing_values_hide_neither_a_gap_nor_a_variable(rng):
    def episode(start):
        x = rng.uniform(start, start + 1, 600)
        rows = np.column_stack([x, 2 * x + rng.uniform(-0.3, 0.3, 600), rng.normal(size=600)])
        return np.where(rng.random(rows.shape) < 0.05, np.nan, rows)

    def answers(start):
        return [summary(Continent(required=[(0, 1)]).fit([episode(0), episode(start)])) for _ in range(6)]

    touching, apart = answers(1), answers(2)
    assert not any(answer["contexts"][0]["gap"] for answer in touching)
    assert sum(answer["contexts"][0]["gap"] for answer in apart) >= 3
    assert not any(answer["constant"] for answer in touching + apart)


def test_the_changed_mechanism_is_named(chain, rng):
    cut, bent, held = chain(), chain(), chain()
    rng.shuffle(cut[:, 1])
    bent[:, 1] *= -1
    held[:, 1] = 0.123
    model = Continent().fit([chain(), cut, bent, held])
    assert [differences(model, 0, k) for k in (1, 2, 3)] == [{1: "parents"}, {1: "function"}, {1: "constant"}]
