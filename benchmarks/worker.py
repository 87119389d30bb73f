"""Time one fit in a process of its own, with whichever version of the library is on the path: EPISODES.npy [JOBS]"""

import json
import re
import sys
import time
import warnings
from pathlib import Path

import numpy as np

from continent import Continent

warnings.simplefilter("ignore")
episodes = np.load(sys.argv[1])
settings = {"n_jobs": int(sys.argv[2])} if sys.argv[2:] else {}
_ = Continent().fit(episodes[:3, :300, :5]).graph_  # loads the kernels
cpu, wall = time.process_time(), time.perf_counter()
edges = list(Continent(**settings).fit(episodes).graph_.edges)
result = {
    "cpu": time.process_time() - cpu,
    "wall": time.perf_counter() - wall,
    "megabytes": int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) // 1024,
    "edges": np.array(edges).tolist(),
}
print(json.dumps(result))
