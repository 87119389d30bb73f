"""Backward steps: fewer parents for a node, or better ones."""

from continent.core.network import LocalScore, Parents


def prune(node: int, parents: Parents, bits: LocalScore) -> Parents:
    """Drop parents, the most useless first, for as long as that saves bits."""
    while parents:
        options = [parents - {parent} for parent in sorted(parents)]
        fewer = min(options, key=lambda rest: bits(node, rest))
        if bits(node, fewer) >= bits(node, parents):
            break
        parents = fewer
    return parents


def swap_stand_ins(
    node: int, parents: Parents, bits: LocalScore, graph: dict[int, Parents], barred: Parents, margin: float
) -> Parents:
    """A parent with a single cause may be only a near copy of it. It gives way, unless it is `margin` bits better.

    `graph` holds the parents' own parents, and no variable in `barred` may take a parent's place.
    """
    for stand_in in sorted(parents):
        causes = graph[stand_in]
        if len(causes) != 1 or causes & (parents | barred):
            continue
        swapped = (parents - {stand_in}) | causes
        if bits(node, swapped) < bits(node, parents) + margin:
            parents = swapped
    return parents
