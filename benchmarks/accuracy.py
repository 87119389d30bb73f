"""Mean F1 of `Continent()` on ten biased episodes."""

from common import authors, chamber, mean_f1, show, simulated

import numpy as np

from continent import Continent

show(
    "The authors' files, sorted by a random variable",
    [{"Files": name} | {f"d = {d}": mean_f1(authors(name, d)) for d in (5, 10, 15)} for name in ("osc", "poly")],
)
show(
    "Simulations at d = 10, four streams each",
    [
        {"Mechanism": mechanism}
        | {
            noise: mean_f1(simulated(4, 10, [mechanism], [noise], selection="hard"))
            for noise in ("gaussian", "uniform", "student")
        }
        for mechanism in ("poly", "osc", "kinked", "linear")
    ],
)
rng = np.random.default_rng(0)
independent = [draw(size=(10, rows, 10)) for rows in (50, 1000) for draw in (rng.normal, rng.exponential, rng.poisson)]
others = {
    "F1 on the light tunnel, four streams": mean_f1(chamber(4)),
    "F1 with episodes of 50 rows at d = 10, eight streams": mean_f1(simulated(8, 10, rows=50, selection="hard")),
    "Edges among independent columns, six streams": sum(len(Continent().fit(e).graph_.edges) for e in independent),
}
show("Other data", [{"Measure": name, "Value": value} for name, value in others.items()])
