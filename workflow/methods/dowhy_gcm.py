"""Root causes by DoWhy's graphical causal models (dowhy.gcm): CAM_FILE EPISODES ANSWERS SETTINGS

DoWhy needs a graph. It gets CAM's and DirectLiNGAM's in turn, each learned from the healthy rows.
"""

import json
import runpy
import sys
from collections.abc import Iterator
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from causallearn.search.FCMBased.lingam import DirectLiNGAM
from dowhy import gcm
from dowhy.gcm.ml import PredictionModel, create_linear_regressor
from dowhy.gcm.shapley import ShapleyApproximationMethods, ShapleyConfig

UNSUPPORTED_CODE = 3
KNOTS = 8  # of each parent's curve, at its quantiles
RIDGE = 1e-3  # keeps a fit solvable where parents are collinear

# These keep a run to seconds. The library's defaults are 3,000 or 10,000 draws and 25 permutations, on every row.
DRAWS = 1000
PERMUTATIONS = 10
ATTRIBUTED_ROWS = 3  # those in which the target is furthest out
SCORED_ROWS = 20  # evenly spaced

Scores = Iterator[tuple[str, dict[int, float]]]  # under each of some settings, by variable


class Curves(PredictionModel):
    """An additive model, as CAM assumes. Each parent's curve is piecewise linear, and its ends go on straight."""

    def fit(self, X: np.ndarray, Y: np.ndarray) -> None:
        self.knots = np.quantile(X, np.linspace(0, 1, KNOTS + 2)[1:-1], axis=0)
        features = self._features(X)
        self.weights = np.linalg.solve(features.T @ features + RIDGE * np.eye(features.shape[1]), features.T @ Y)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return (self._features(X) @ self.weights).reshape(-1, 1)

    def clone(self) -> "Curves":
        return Curves()

    def _features(self, X: np.ndarray) -> np.ndarray:
        hinges = np.maximum(X[:, None, :] - self.knots, 0).reshape(len(X), -1)
        return np.column_stack([np.ones(len(X)), X, hinges])


def fitted_models(healthy: pd.DataFrame, cam_file: str, seed: int) -> Iterator[tuple[str, gcm.StructuralCausalModel]]:
    """Each graph has mechanisms of the kind that its learner assumes."""
    sys.path.append(str(Path(cam_file).parents[2]))  # last, so that it hides no package of this environment
    rows = healthy.to_numpy()
    learned = {
        "CAM": (runpy.run_path(cam_file)["run"]([rows], seed), Curves),
        "DirectLiNGAM": (DirectLiNGAM().fit(rows).adjacency_matrix_.T != 0, create_linear_regressor),
    }
    for name, (edges, regressor) in learned.items():
        graph = nx.from_numpy_array(edges, create_using=nx.DiGraph, nodelist=healthy.columns.tolist())
        model = gcm.InvertibleStructuralCausalModel(graph)
        for node, parents in graph.in_degree:
            mechanism = gcm.AdditiveNoiseModel(regressor()) if parents else gcm.EmpiricalDistribution()
            model.set_causal_mechanism(node, mechanism)
        gcm.fit(model, healthy)
        yield name, model


def own_shifts(incident: pd.DataFrame) -> pd.Series:
    return (incident**2).mean()


def attribute_anomalies(model: gcm.StructuralCausalModel, incident: pd.DataFrame) -> Scores:
    """It explains one target, and no alarm is given. So the target is the variable that has moved most."""
    target = own_shifts(incident).idxmax()
    rows = incident.loc[incident[target].abs().nlargest(ATTRIBUTED_ROWS).index]
    shapley = ShapleyConfig(ShapleyApproximationMethods.PERMUTATION, PERMUTATIONS, n_jobs=1)
    for name, by_mean in (("tail probability", False), ("mean deviation", True)):
        shares = gcm.attribute_anomalies(model, target, rows, gcm.MeanDeviationScorer(), by_mean, DRAWS, shapley)
        yield name, {node: own.mean() for node, own in shares.items()}


def anomaly_scores(model: gcm.StructuralCausalModel, incident: pd.DataFrame) -> Scores:
    """Of every variable, given its parents. It needs no target."""
    rows = incident.iloc[:: -(-len(incident) // SCORED_ROWS)]
    for name, scorer in (("quantile", gcm.RescaledMedianCDFQuantileScorer), ("z-score", gcm.MeanDeviationScorer)):
        scores = gcm.anomaly_scores(model, rows, DRAWS, DRAWS, scorer)
        yield f"mean {name}", {node: own.mean() for node, own in scores.items()}
        yield f"largest {name}", {node: own.max() for node, own in scores.items()}


FUNCTIONS = {function.__name__: function for function in (attribute_anomalies, anomaly_scores)}


def ranked(scores: dict[int, float], incident: pd.DataFrame) -> list[int]:
    """Their own shifts settle ties, and order the variables that have no score, as they are not the target's causes."""
    by_shift = own_shifts(incident).sort_values(ascending=False, kind="stable").index.tolist()
    return sorted(by_shift, key=lambda node: -scores.get(node, -np.inf))


def read(episodes: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The columns that vary when healthy, by number and on that scale. A gap gets the healthy median."""
    table = pd.read_csv(episodes, index_col="episode")
    table.columns = range(table.shape[1])
    parts = [rows.reset_index(drop=True) for _, rows in table.groupby("episode")]
    varies = parts[0].nunique() > 1
    if len(parts) != 2 or varies.sum() < 2:
        print("unsupported: it takes healthy rows with two columns that vary, and one incident")
        sys.exit(UNSUPPORTED_CODE)
    usual = parts[0].loc[:, varies]
    healthy, incident = ((rows.loc[:, varies].fillna(usual.median()) - usual.mean()) / usual.std() for rows in parts)
    return healthy, incident


def main(cam_file: str, episodes: str, answers: str, settings: str) -> None:
    options = json.loads(Path(settings).read_text())
    gcm.config.disable_progress_bars()
    gcm.util.general.set_random_seed(options["seed"])
    healthy, incident = read(episodes)
    found = {}
    for learner, model in fitted_models(healthy, cam_file, options["seed"]):
        for function in options.get("functions", FUNCTIONS):
            for name, scores in FUNCTIONS[function](model, incident):
                found[f"{learner}, {function}, {name}"] = {"graphs": [[]], "suspects": ranked(scores, incident)}
    first, *others = found
    Path(answers).write_text(json.dumps(found[first] | {"alternatives": {name: found[name] for name in others}}))


if __name__ == "__main__":
    main(*sys.argv[1:])
