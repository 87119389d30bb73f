"""The words of an effect and of the rows say what the numbers do."""

import numpy as np
import pandas as pd
import pytest

from continent import Continent
from continent.report import findings, text

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")


def test_an_effect_names_its_estimator_what_it_held_equal_and_the_plain_difference():
    cells = pd.MultiIndex.from_product([["a", "b"], [0, 1], [0, 1]], names=["site", "pill", "noise"])
    table = cells.repeat([90, 90, 10, 10, 10, 10, 90, 90]).to_frame(index=False)
    table["pulse"] = table.pop("noise") - 2 * table.pill + 10 * (table.site == "b")
    says = Continent(tiers=[["site"], ["pill"], ["pulse"]]).fit(table).effect("pill", "pulse").says
    assert says.startswith("pill = 1, against 0, lowers pulse by 2.0 (1.8 to 2.2). ")
    assert says.endswith("This is a regression on 400 rows, with site held equal. The plain difference is 6.00")


def test_a_share_is_said_for_a_step_that_its_cause_spans():
    cells = pd.MultiIndex.from_product([[0, 0.05, 0.1], [False, True]], names=["dose", "cured"])
    table = cells.repeat([400, 100, 300, 200, 200, 300]).to_frame(index=False)
    found = Continent().fit(table).effect("dose", "cured")
    assert found.size == pytest.approx(4, abs=0.01)
    assert found.says.startswith("0.01 more of dose raises the share of True in cured by 4.0 (")


def test_an_open_order_is_said_with_both_readings_and_its_remedy(rng):
    income, first, second = rng.normal(size=(3, 1000))
    table = pd.DataFrame({"income": income, "sport": income + first, "health": income + second})
    says = Continent().fit(table).effect("sport", "health").says
    assert "whether to put income before sport" in says and "with income held equal and +0." in says
    assert "Tiers would settle it" in says


def test_finding_nothing_says_what_could_have_been_missed(rng):
    model = Continent(forbidden=[(0, 1), (1, 0)], sensitivity=0.1).fit(list(rng.normal(size=(2, 300, 2))))
    edges, changes = findings.findings(model.answer_)
    assert f"A correlation of under {model.answer_.least_edge:.2f} could have been missed" in edges
    assert "standard deviations could have been missed" in changes


def test_an_effect_that_may_be_none_is_not_the_clearest(rng):
    cause, effect = np.tile([0, 0, 1, 1], 25), np.tile([0, 1, 0, 1], 25)
    model = Continent(required=[(0, 1)], series=False).fit(np.column_stack([cause, effect]))
    assert "may be no move at all" in model.edges_.says[0]
    assert not any("clearest" in sentence for sentence in findings.findings(model.answer_))


def test_one_sentence_says_how_the_rows_were_read(rng):
    table = pd.DataFrame({"size": np.sort(rng.normal(size=1000)), "price": rng.normal(size=1000)})
    lines = list(text.lines(Continent(max_rows=400).fit(table)))
    order = "The 1,000 rows are sorted or grouped by size, so their order is not taken for time"
    assert f"{order}; the graph rests on 400 of them, and effects on all." in lines
