"""Each method on time series is right on an easy case, which has a constant column and a gap."""

import warnings
from functools import partial

import numpy as np
import pytest

from continent import InputWarning
from continent_bench.answers import Unsupported
from continent_bench.methods import changeforest, continent_plus, pcmci, ruptures, var_lingam
from continent_bench.running.harness import answers

LINKS = [[1, 3, 0], [2, 3, 2], [3, 2, 1]]  # cause, effect and lag


def delayed(n=1000):
    rows = np.random.default_rng(0).uniform(-1, 1, (n, 4))
    for t in range(2, n):
        rows[t, 1] += 0.6 * rows[t - 1, 1]
        rows[t, 2] -= 0.5 * rows[t - 1, 3]
        rows[t, 3] += 0.4 * rows[t - 1, 3] + 0.8 * rows[t, 1] + 0.6 * rows[t - 2, 2]
    rows[:, 0] = 1
    rows[50, 1] = np.nan
    return rows


def stepped():
    rows = np.random.default_rng(0).standard_normal((300, 3))
    rows[120:, 2] += 8
    rows[:, 0] = 1
    rows[50, 1] = np.nan
    return rows


@pytest.mark.parametrize(
    "run", [partial(pcmci.run, alphas=[1e-3]), partial(var_lingam.run, thresholds=[0.1])], ids=["pcmci", "var_lingam"]
)
def test_a_rival_finds_the_delays_and_the_loop(run):
    [record] = answers(partial(run, steps=[1]), [delayed()], [])
    for own in (record, *record["alternatives"].values()):
        assert own["links"] == LINKS and own["graphs"] == [[link[:2] for link in LINKS]]


def test_a_delay_between_blocks_is_given_in_rows():
    cause, noise = np.random.default_rng(0).uniform(-1, 1, (2, 2000))
    answer = pcmci.run([np.c_[cause, np.roll(cause, 16) + noise]], 0, alphas=[1e-3], steps=[8])
    assert answer.links == [(0, 1, 16)]


@pytest.mark.parametrize("run", [ruptures.run, partial(changeforest.run, shortest=[0.04])], ids=["ruptures", "forest"])
def test_a_rival_finds_the_first_row_after_a_step_and_does_so_again(run):
    [record] = answers(run, [stepped()], [])
    assert record["break_rows"] == [[0, 120]] and "breaks" not in record
    assert answers(run, [stepped()], []) == [record]


def test_our_method_reports_its_delays_and_its_breaks():
    with warnings.catch_warnings(action="ignore", category=InputWarning):  # of the constant column
        looped, broken = (answers(continent_plus.run, [rows], [])[-1] for rows in (delayed(), stepped()))
    assert sorted(looped["links"]) == LINKS and looped["graphs"] == [[link[:2] for link in LINKS]]
    assert (looped["breaks"], broken["breaks"]) == ([], [[0, 120, 2]])


def test_ruptures_by_column_names_the_variable():
    assert ruptures.run([stepped()], 0, by_column=True).breaks == [(0, 120, 2)]


@pytest.mark.parametrize("method", [pcmci, var_lingam, ruptures, changeforest])
def test_a_rival_takes_one_table(method):
    with pytest.raises(Unsupported, match="one table"):
        method.run([stepped(), stepped()], 0)


@pytest.mark.parametrize("method", [pcmci, var_lingam])
def test_too_few_rows_for_the_lags_are_unsupported(method):
    with pytest.raises(Unsupported, match="too few rows"):
        method.run([delayed()[:20]], 0)
