"""F1 beside the last release on fresh streams, for kinds where a dozen runs leave doubt: [EXPERIMENT...]"""

import sys

from common import FIRST_SEED, edge_f1, measured, release, show, workflow_streams

import numpy as np
from scipy.stats import ttest_rel

SEEDS = range(FIRST_SEED, FIRST_SEED + 12)  # each gives a stream for every kind of mechanism


def row(name):
    streams = workflow_streams(name, SEEDS)
    pairs = [[edge_f1(made, measured(made.episodes, own)["edges"]) for own in (None, release())] for made in streams]
    now, then = np.transpose(pairs)
    low, high = ttest_rel(now, then).confidence_interval()
    lead = f"{(now - then).mean():+.3f} ({low:+.3f} to {high:+.3f})"
    return {"Data": name, "Runs": len(streams), "F1": now.mean(), "The release's": then.mean(), "Lead": lead}


show("On fresh streams, with 95% intervals", [row(name) for name in sys.argv[1:] or ("counted", "changes_selection")])
