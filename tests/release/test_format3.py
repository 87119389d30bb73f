"""Models of format 3, as they were first written. Every later release must open them, with their order and units."""

import runpy
from pathlib import Path

import pytest

from continent import Continent

FIXTURES = Path(__file__).with_name("fixtures")
MAKER = runpy.run_path(str(FIXTURES / "make_format3.py"))

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")


def edges_before_and_after(file, episode):
    model = Continent.load(FIXTURES / "format3" / file)
    return [*model.edges_.itertuples(), *model.partial_fit(episode).edges_.itertuples()]


def test_a_series_keeps_its_order():
    edges = edges_before_and_after("series.npz", MAKER["series"](2021))
    assert [(edge.cause, edge.effect, edge.lags) for edge in edges] == [("rain", "flow", (2,))] * 2


def test_a_panel_keeps_its_units():
    edges = edges_before_and_after("panel.npz", MAKER["panel"](2010))
    assert [edge.size for edge in edges] == pytest.approx([1, 1], abs=0.15)
