"""The default on public data whose truth is known."""

import os

import pytest

from continent import Continent
from continent_bench.running.config import load_config
from continent_bench.sources.known import runs
from continent_bench.streams.make import stream

pytestmark = [
    pytest.mark.skipif(not os.environ.get("CONTINENT_DATA"), reason="needs the public data"),
    pytest.mark.filterwarnings("ignore::continent.InputWarning"),
]


def test_real_mechanisms_fit_each_slice_a_little_worse_and_that_is_no_change():
    design = load_config("extended").experiment["chamber"]
    streams = [stream(design, runs(design, seed)[0]) for seed in range(4)]
    assert [len(Continent().fit(made.episodes).contexts_) for made in streams] == [1] * 4
