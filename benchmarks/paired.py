"""F1 beside the last release on fresh streams, for kinds where a dozen runs leave doubt: [EXPERIMENT...]"""

import os
import pickle
import subprocess
import sys

from common import FIRST_SEED, edge_f1, release, show, workflow_streams

import numpy as np
from scipy.stats import ttest_rel

KINDS = ("counted", "changes_selection", "autocorrelated")
SEEDS = range(FIRST_SEED, FIRST_SEED + 12)  # each gives a stream for every kind of mechanism
FIT_ALL = """
import pickle, sys, warnings
from continent import Continent
warnings.simplefilter("ignore")
streams = pickle.load(sys.stdin.buffer)
pickle.dump([list(Continent().fit(episodes).graph_.edges) for episodes in streams], sys.stdout.buffer)
"""


def scores(streams, library):
    """In a process of its own, with that version of the library."""
    environment, given = os.environ | {"PYTHONPATH": str(library)}, pickle.dumps([made.episodes for made in streams])
    graphs = pickle.loads(subprocess.check_output([sys.executable, "-c", FIT_ALL], input=given, env=environment))
    return np.array([edge_f1(made, edges) for made, edges in zip(streams, graphs)])


def row(name):
    streams = workflow_streams(name, SEEDS)
    now, then = scores(streams, ""), scores(streams, release())
    low, high = ttest_rel(now, then).confidence_interval()
    lead = f"{(now - then).mean():+.3f} ({low:+.3f} to {high:+.3f})"
    return {"Data": name, "Runs": len(streams), "F1": now.mean(), "The release's": then.mean(), "Lead": lead}


show("On fresh streams, with 95% intervals", [row(name) for name in sys.argv[1:] or KINDS])
