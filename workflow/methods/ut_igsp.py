"""UT-IGSP (Squires, Wang and Uhler, 2020; causaldag), with Gaussian tests: EPISODES ANSWERS SETTINGS

It needs an observational sample. So it is told which episodes share their targets and which have none, but no target.
"""

import json
import random
import sys
from itertools import product
from pathlib import Path

import numpy as np
from conditional_independence import (
    MemoizedCI_Tester,
    MemoizedInvarianceTester,
    gauss_invariance_suffstat,
    gauss_invariance_test,
    partial_correlation_suffstat,
    partial_correlation_test,
)
from graphical_model_learning import unknown_target_igsp

UNSUPPORTED = 3  # the exit code
LEVELS = list(product((1e-3, 1e-2, 1e-5), (1e-3, 1e-5)))  # of the tests of independence and of invariance


def learn(observed: np.ndarray, others: list[np.ndarray], alpha: float, alpha_invariance: float) -> set:
    independence = MemoizedCI_Tester(partial_correlation_test, partial_correlation_suffstat(observed), alpha=alpha)
    moments = gauss_invariance_suffstat(observed, others)
    invariance = MemoizedInvarianceTester(gauss_invariance_test, moments, alpha=alpha_invariance)
    unknown = [{"known_interventions": []} for _ in others]
    dag, _ = unknown_target_igsp(unknown, set(range(observed.shape[1])), independence, invariance)
    return dag.arcs


def main(episodes: str, answers: str, settings: str) -> None:
    options = json.loads(Path(settings).read_text())
    random.seed(options["seed"])
    np.random.seed(options["seed"])
    table = np.loadtxt(episodes, delimiter=",", skiprows=1)
    episode, rows = table[:, 0].astype(int), table[:, 1:]
    targets = [tuple(own) for own in options.get("targets") or [[]] * (episode.max() + 1)]
    if () not in targets:
        sys.exit(UNSUPPORTED)
    groups = {shared: rows[np.array([own == shared for own in targets])[episode]] for shared in targets}
    observed = groups.pop(())
    varying = np.flatnonzero(np.ptp(observed, axis=0))
    observed, *others = (own[:, varying] / observed[:, varying].std(axis=0) for own in (observed, *groups.values()))

    def answer(alpha: float, alpha_invariance: float) -> dict:
        edges = sorted(learn(observed, others, alpha, alpha_invariance))
        return {"graphs": [[[f"X{varying[cause]}", f"X{varying[effect]}"] for cause, effect in edges]]}

    first, *further = LEVELS
    alternatives = {"alpha={:g}, alpha_inv={:g}".format(*levels): answer(*levels) for levels in further}
    Path(answers).write_text(json.dumps(answer(*first) | {"alternatives": alternatives}))


if __name__ == "__main__":
    main(*sys.argv[1:])
