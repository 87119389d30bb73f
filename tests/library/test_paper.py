import numpy as np
import pytest
from scipy import stats

from continent import Continent
from continent.paper.labels import label_bits
from continent.paper.tests import ks_pvalue
from continent_bench.scoring.metrics import same_partition


def test_ks_agrees_with_scipy(rng):
    a, b = rng.normal(size=3000).round(1), rng.normal(0.08, size=2000).round(1)
    assert ks_pvalue(a, b) == pytest.approx(stats.ks_2samp(a, b).pvalue, rel=0.05)


def test_label_bits_vanish_only_for_the_selected_variable(rng):
    rows = rng.normal(size=(2000, 3))
    middle = np.abs(rows[:, 1]) < 0.3
    blind, informed = label_bits(rows[middle], rows[~middle])
    assert blind == pytest.approx(2000 * stats.entropy([middle.mean(), 1 - middle.mean()], base=2))
    assert informed[1] < 0.03 * blind
    assert informed[[0, 2]] == pytest.approx(blind, rel=0.01)


def test_matching_episodes_are_stacked(chain):
    model = Continent.paper().fit(chain() for _ in range(2))
    assert [context.episodes for context in model.models_] == [[0, 1]]


def test_biased_episodes_merge_only_when_selection_is_paid_for(make_stream):
    episodes = make_stream(selection="hard").episodes
    assert len(Continent.paper().fit(episodes).contexts_) == 1
    assert len(Continent.paper(selection_aware=False).fit(episodes).contexts_) > 5


@pytest.mark.parametrize("change", ["interventions", "networks"])
def test_contexts_and_held_out_episodes(make_stream, change):
    def is_right(seed):
        stream = make_stream(seed=seed, change=change, episodes=[3, 3, 3], held_out=1, rows=1000)
        model = Continent.paper().fit(stream.episodes)
        assigned = [model.predict(rows) for rows in stream.held_out]
        return same_partition([*model.labels_, *assigned], stream.truth.labels + stream.truth.held_out)

    assert sum(map(is_right, range(1, 5))) >= 2  # with interventions, three streams in four are right


def test_the_learner_and_the_test_are_plug_ins(chain):
    paper, learned = Continent.paper(), []

    def learner(rows):
        learned.append(len(rows))
        return paper.learner(rows)

    model = Continent(learner=learner, test=lambda model, episode: False, gain=lambda a, b: None, period=3)
    assert [context.episodes for context in model.fit([chain(100), chain(200)]).contexts_] == [[0], [1]]
    assert sorted(learned) == [100, 200]
