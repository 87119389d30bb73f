import os
import shutil
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import pytest

from continent_bench.settings.schema import Experiment
from continent_bench.sources.simulation import random_system
from continent_bench.streams.contexts import simulate


def pytest_addoption(parser):
    parser.addoption("--seed", type=int, default=0, metavar="N", help="draw the tests' random rows anew (default: 0)")


@pytest.fixture(scope="session")
def seed(request):
    """For a test that makes its own generator. A claim about random rows should hold under any."""
    return request.config.getoption("--seed")


@pytest.fixture
def rng(seed):
    return np.random.default_rng(seed)


@pytest.fixture(scope="session")
def make_stream(seed):
    offset = 1000 * seed

    def make(seed=0, d=5, mechanism="osc", noise="gaussian", rows=500, **design):
        rng = np.random.default_rng(offset + seed)
        return simulate(lambda: random_system(d, mechanism, noise, rng), Experiment(rows=rows, **design), rng)

    return make


@pytest.fixture
def chain(rng):
    """Rows of 2 -> 0 -> 1, with a fourth column on its own."""

    def draw(n=1000):
        cause = rng.uniform(-2, 2, n)
        middle = cause**2 + rng.uniform(-0.4, 0.4, n)
        return np.column_stack([middle, np.sin(2 * middle) + rng.uniform(-0.3, 0.3, n), cause, rng.normal(size=n)])

    return draw


@pytest.fixture(scope="module")
def browser():
    """The Chromium that is on the PATH, or else Playwright's own. While it is open, `asyncio.run` is refused."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-browser") or playwright.chromium.executable_path
        if not Path(program).exists():
            pytest.skip("needs Chromium")
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def faults_of_page(browser):
    """What a reader would stumble over at some width: tiny text, what is cut off, and links that lead nowhere."""

    def faults(file, width):
        page = browser.new_page(viewport={"width": width, "height": 800})
        page.goto(file.resolve().as_uri())
        found = page.evaluate(Path(__file__).with_name("page_faults.js").read_text("utf-8"))
        links = page.locator("a[href]").evaluate_all("links => links.map(link => link.href)")
        page.close()
        paths = {Path(url2pathname(urlparse(link).path)) for link in links if link.startswith("file:")}
        return found + [f"no file: {path}" for path in paths if not path.is_file()]

    return faults
