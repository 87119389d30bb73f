"""CPU seconds and memory of whole commands, from the start of Python on, beside the last release: [CASE...]"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from common import FIRST_SEED, release, show

import numpy as np
import pandas as pd

COMMANDS = {
    "fit": "fit first.csv --out model --force",
    "assign": "assign model second.csv",
    "effect": "effect model v0 v2",
    "whatif": "whatif model --set v0=1",
    "update": "update model second.csv",
}
rng = np.random.default_rng(FIRST_SEED)


def table(n, d):
    """Linear, with up to two parents each. The graph depends on d alone."""
    graph, rows = np.random.default_rng(d), rng.normal(size=(n, d))
    for effect in range(1, d):
        for cause in graph.permutation(effect)[: graph.integers(3)]:
            rows[:, effect] += graph.choice([-1, 1]) * graph.uniform(0.5, 1) * rows[:, cause] / rows[:, cause].std()
    return pd.DataFrame(rows.round(4), columns=[f"v{j}" for j in range(d)])


def cost(words, folder, library):
    environment = os.environ | ({"PYTHONPATH": str(library)} if library else {})
    command = [sys.executable, "-c", "import sys; from continent.cli import main; sys.exit(main())", *words.split()]
    quiet = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
    process = subprocess.Popen(command, cwd=folder, env=environment, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{words} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def case(name, first, commands, options=""):
    with tempfile.TemporaryDirectory() as folder:
        first.to_csv(Path(folder, "first.csv"), index=False)
        table(min(len(first), 500), len(first.filter(like="v").columns)).to_csv(Path(folder, "second.csv"), index=False)
        now, then = ([cost(COMMANDS[own] + options, folder, one) for own in commands] for one in (None, release()))
    for command, (seconds, megabytes), (before, _) in zip(commands, now, then):
        times = {"Seconds": seconds, "The release's": before, "Times as fast": before / seconds}
        yield {"Input": name, "Command": command} | times | {"Peak MB": megabytes}


CASES = {
    "small": lambda: case("200 by 5", table(200, 5), COMMANDS),
    "wide": lambda: case("2,000 by 1,000", table(2000, 1000), COMMANDS),
    "long": lambda: case("5 million by 10", table(5_000_000, 10), ["fit"]),
    "episodes": lambda: case(
        "10,000 episodes of 50 by 5", table(500_000, 5).assign(batch=np.arange(500_000) // 50), ["fit"], " --by batch"
    ),
}
list(case("to compile the kernels", table(200, 5), ["fit"]))
show("Commands", [row for name in sys.argv[1:] or CASES for row in CASES[name]()])
