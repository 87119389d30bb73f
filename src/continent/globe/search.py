"""GLOBE's forward and backward search. It knows a local score, and nothing of the regression behind it."""

from collections.abc import Sequence

from continent.network import LocalScore

Parents = dict[int, frozenset[int]]


def greedy_search(bits: LocalScore, variables: Sequence[int], min_bits: float) -> Parents:
    parents: Parents = dict.fromkeys(variables, frozenset())
    gains = {j: _gains_into(j, bits, parents) for j in variables}
    while edge := _best_edge(gains, parents, min_bits):
        cause, effect = edge
        parents[effect] |= {cause}
        for j in (effect, *_reverse_outgoing(effect, bits, parents)):
            gains[j] = _gains_into(j, bits, parents)
    return {j: prune(j, parents[j], bits) for j in variables}


def prune(node: int, parents: frozenset[int], bits: LocalScore) -> frozenset[int]:
    """Drop parents, the most useless first, for as long as that saves bits."""
    while parents:
        fewer = min((parents - {i} for i in sorted(parents)), key=lambda rest: bits(node, rest))
        if bits(node, fewer) >= bits(node, parents):
            break
        parents = fewer
    return parents


def ancestors(node: int, parents: Parents) -> set[int]:
    found, frontier = set(), set(parents[node])
    while frontier:
        found |= frontier
        frontier = set().union(*(parents[i] for i in frontier)) - found
    return found


def _gains_into(effect: int, bits: LocalScore, parents: Parents) -> dict[int, float]:
    known = parents[effect]
    return {i: bits(effect, known) - bits(effect, known | {i}) for i in parents if i != effect and i not in known}


def _best_edge(gains: dict[int, dict[int, float]], parents: Parents, min_bits: float) -> tuple[int, int] | None:
    """Of the edges that save enough and close no cycle, the one that most outdoes its reverse."""
    ranked = sorted(
        (gains[i][j] - gain, i, j)
        for j in gains
        for i, gain in gains[j].items()
        if gain >= min_bits and j not in parents[i]
    )
    return next(((i, j) for _, i, j in ranked if j not in ancestors(i, parents)), None)


def _reverse_outgoing(node: int, bits: LocalScore, parents: Parents) -> list[int]:
    """Turn round the node's outgoing edges where that saves bits, and return their former effects."""
    turned = []
    for child in [j for j in parents if node in parents[j]]:
        change = {child: parents[child] - {node}, node: parents[node] | {child}}
        saving = sum(bits(j, parents[j]) - bits(j, change[j]) for j in change)
        if saving > 0 and node not in ancestors(child, parents | change):
            parents.update(change)
            turned.append(child)
    return turned
