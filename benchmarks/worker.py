"""Time one fit in a process of its own, with the version of the library on the path: EPISODES JOBS ATTRIBUTE"""

import gc
import json
import re
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from continent import Continent

warnings.simplefilter("ignore")
episodes, jobs, wanted = pd.read_pickle(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
getattr(Continent().fit(pd.DataFrame(rows).iloc[:500, -7:] for rows in episodes[:10]), wanted)  # loads the kernels
gc.collect()
gc.freeze()  # so that no timed collection walks through all that was imported
cpu, wall = time.process_time(), time.perf_counter()
model = Continent(n_jobs=jobs).fit(episodes)
edges = np.array(list(model.graph_.edges)).tolist()
graph = time.process_time() - cpu
getattr(model, wanted)
result = {
    "graph": graph,
    "cpu": time.process_time() - cpu,
    "wall": time.perf_counter() - wall,
    "megabytes": int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) // 1024,
    "edges": edges,
}
print(json.dumps(result))
