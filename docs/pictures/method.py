"""Draw method.png, the picture in docs/method.md: a made-up week in a bakery, and what `Continent()` finds in it."""

from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from continent import Continent

USUAL, CHANGED, MOVED = "#999999", "#D55E00", "#0072B2"
WEEK = {"Mon": USUAL, "Tue": USUAL, "Wed": CHANGED, "Thu": USUAL, "Fri": CHANGED, "Sat": MOVED}
STORIES = {USUAL: "Mon, Tue, Thu", CHANGED: "Wed, Fri: other flour", MOVED: "Sat: a hotter oven"}
ROWS = 200


def day(kind, rng):
    heat = rng.uniform(180, 220, ROWS) + 20 * (kind == MOVED)
    crust = 2 + ((heat - 170) / 30) ** 2 + 2 * (kind == CHANGED) + rng.normal(0, 0.3, ROWS)
    price = 4 - 0.1 * (crust - 5.5) ** 2 + rng.normal(0, 0.1, ROWS)
    return pd.DataFrame({"heat": heat, "crust": crust, "price": price})


def draw_rows(axes, days, cause, effect, title):
    rows = pd.concat([table.assign(colour=WEEK[name]) for name, table in days.items()]).sample(frac=1, random_state=0)
    axes.scatter(rows[cause], rows[effect], s=4, c=rows.colour, linewidths=0)
    axes.set(xlabel=cause, ylabel=effect, title=title)
    axes.spines[["top", "right"]].set_visible(False)


def draw_graph(axes, graph):
    places = {name: (0, -k) for k, name in enumerate(nx.topological_sort(graph))}
    nx.draw_networkx(graph, places, ax=axes, node_size=1300, node_color="white", edgecolors="black", font_size=10)
    axes.set(title="graph_", ylim=(0.6 - len(places), 0.4))
    axes.axis("off")


def draw_changes(axes, changes):
    for (row, column), number in np.ndenumerate(changes):
        box = {"boxstyle": "square,pad=0.5", "color": WEEK[changes.index[row]] if number else "#EEEEEE"}
        axes.text(column, row, number, ha="center", va="center", color="white" if number else "black", bbox=box)
    axes.set_xticks(range(changes.shape[1]), changes.columns)
    axes.set_yticks(range(len(changes)), changes.index)
    axes.set(title="changes_", xlim=(-0.5, changes.shape[1] - 0.5), ylim=(len(changes) - 0.5, -0.5))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def main():
    rng = np.random.default_rng(0)
    days = {name: day(kind, rng) for name, kind in WEEK.items()}
    model = Continent().fit(days)

    figure = Figure(figsize=(10.5, 3.3), layout="constrained")
    first, second, graph, changes = figure.subplots(1, 4, width_ratios=[3, 3, 1.2, 1.8])
    draw_rows(first, days, "heat", "crust", "One mechanism changes")
    draw_rows(second, days, "crust", "price", "The next one stays")
    for colour, story in STORIES.items():
        second.scatter([], [], s=20, c=colour, label=story)
    second.legend(loc="lower center", frameon=False, fontsize=9, handletextpad=0)
    draw_graph(graph, model.graph_)
    draw_changes(changes, model.changes_)
    figure.savefig(Path(__file__).with_suffix(".png"), dpi=110)


if __name__ == "__main__":
    main()
