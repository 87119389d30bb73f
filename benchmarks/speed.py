"""Ten biased episodes of 1,000 rows, beside release 0.1.0 and TOPIC, in CPU seconds: [PYTHON_WITH_CAUSALCHANGE]"""

import subprocess
import sys
import tempfile
from pathlib import Path

from common import edge_f1, measured, show, simulated

import numpy as np

from continent_bench.running.environments import build
from continent_bench.running.external import write_episodes

ROOT = Path(__file__).parents[1]
METHODS = ROOT / "workflow/methods"
RELEASE = "cdce45d"
STREAMS = 3
TOPIC_UP_TO = 10  # variables; beyond, it takes minutes


def unpack_release(folder):
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE, "src/continent"])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder / "src"


def topic_seconds(python, episodes, folder):
    """Its fit to the pooled rows alone: neither its imports nor its reading count."""
    write_episodes(episodes, folder / "episodes.csv")
    (folder / "settings.json").write_text("{}")
    files = [folder / name for name in ("episodes.csv", "graph.csv", "settings.json")]
    return float(subprocess.check_output([python, METHODS / "topic.py", *files]).split()[0])


def row(d, release, python, folder):
    streams = list(simulated(STREAMS, d, ["osc", "poly"], selection="hard"))
    now = [measured(made.episodes) for made in streams]
    then = [measured(made.episodes, library=release) for made in streams]
    topic = [topic_seconds(python, made.episodes, folder) for made in streams if d <= TOPIC_UP_TO]
    seconds, released = (np.mean([run["cpu"] for run in runs]) for runs in (now, then))
    return {
        "d": d,
        "Seconds": seconds,
        "Release": released,
        "Over the release": seconds / released,
        "Over TOPIC": seconds / np.mean(topic) if topic else None,
        "F1": np.mean([edge_f1(made, run["edges"]) for made, run in zip(streams, now)]),
        "The release's F1": np.mean([edge_f1(made, run["edges"]) for made, run in zip(streams, then)]),
    }


with tempfile.TemporaryDirectory() as name:
    python = sys.argv[1] if sys.argv[1:] else build(METHODS / "causalchange.txt", Path(name, "topic"))
    release = unpack_release(Path(name))
    show(__doc__.split(":")[0], [row(d, release, python, Path(name)) for d in (5, 10, 15)])
