"""TOPIC (causalchange) on all rows pooled: EPISODES GRAPH SETTINGS"""

import json
import sys
import time
from pathlib import Path

import pandas as pd
from causalchange import Topic

episodes, graph, settings = sys.argv[1:]
rows = pd.read_csv(episodes).drop(columns="episode")
start = time.process_time()
found = Topic(**{"score_type": "spline"} | json.loads(Path(settings).read_text())).fit(rows).graph_
print(time.process_time() - start, "seconds in the fit")
edges = [[end if isinstance(end, str) else rows.columns[end] for end in edge] for edge in found.edges]
pd.DataFrame(edges, columns=["cause", "effect"]).to_csv(graph, index=False)
