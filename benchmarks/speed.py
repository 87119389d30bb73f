"""A whole biased stream against one pooled fit by TOPIC, in CPU seconds: [PYTHON_WITH_CAUSALCHANGE]"""

import subprocess
import sys
import tempfile
from pathlib import Path

from common import authors, show, timed

import numpy as np

from continent import Continent
from continent_bench.running.environments import build
from continent_bench.running.external import write_episodes

METHODS = Path(__file__).parents[1] / "workflow/methods"


def topic_seconds(python, episodes, folder):
    """Its fit alone: neither its imports nor its reading count."""
    write_episodes(episodes, folder / "episodes.csv")
    (folder / "settings.json").write_text("{}")
    files = [folder / name for name in ("episodes.csv", "graph.csv", "settings.json")]
    return float(subprocess.check_output([python, METHODS / "topic.py", *files]).split()[0])


def row(mechanism, d, python, folder):
    streams = [made.episodes for made in authors(mechanism, d, count=1)]
    ours = np.mean([timed(lambda e: Continent().fit(e).contexts_, episodes)[1] for episodes in streams])
    topic = np.mean([topic_seconds(python, episodes, folder) for episodes in streams])
    return {"Files": mechanism, "d": d, "Stream": ours, "TOPIC": topic, "Ratio": ours / topic}


with tempfile.TemporaryDirectory() as name:
    python = sys.argv[1] if sys.argv[1:] else build(METHODS / "topic.txt", Path(name, "topic"))
    show(__doc__.split(":")[0], [row(m, d, python, Path(name)) for d in (5, 10, 15) for m in ("poly", "osc")])
