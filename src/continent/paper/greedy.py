"""GLOBE's forward and backward search over edges."""

from collections.abc import Sequence

from continent.core.network import LocalScore, Parents

Graph = dict[int, Parents]
Gains = dict[int, dict[int, float]]  # by effect, then by cause: the bits that the edge would save


def greedy_search(bits: LocalScore, variables: Sequence[int], min_bits: float) -> Graph:
    parents: Graph = dict.fromkeys(variables, frozenset())
    gains = {node: _gains_into(node, bits, parents) for node in variables}
    while edge := _best_edge(gains, parents, min_bits):
        cause, effect = edge
        parents[effect] |= {cause}
        former_children = _reverse_outgoing(effect, bits, parents)
        for node in (effect, *former_children):
            gains[node] = _gains_into(node, bits, parents)
    return {node: prune(node, parents[node], bits) for node in variables}


def prune(node: int, parents: Parents, bits: LocalScore) -> Parents:
    """Drop parents, the most useless first, for as long as that saves bits."""
    while parents:
        options = [parents - {parent} for parent in sorted(parents)]
        fewer = min(options, key=lambda rest: bits(node, rest))
        if bits(node, fewer) >= bits(node, parents):
            break
        parents = fewer
    return parents


def ancestors(node: int, parents: Graph) -> set[int]:
    found: set[int] = set()
    frontier = set(parents[node])
    while frontier:
        found |= frontier
        frontier = {cause for effect in frontier for cause in parents[effect]} - found
    return found


def _gains_into(effect: int, bits: LocalScore, parents: Graph) -> dict[int, float]:
    known = parents[effect]
    candidates = [cause for cause in parents if cause != effect and cause not in known]
    return {cause: bits(effect, known) - bits(effect, known | {cause}) for cause in candidates}


def _best_edge(gains: Gains, parents: Graph, min_bits: float) -> tuple[int, int] | None:
    """Of the edges that save enough and close no cycle, the one that most outdoes its reverse."""
    ranked = []
    for effect, offers in gains.items():
        for cause, gain in offers.items():
            if gain >= min_bits and effect not in parents[cause]:
                reverse_lead = gains[cause][effect] - gain
                ranked.append((reverse_lead, cause, effect))
    for _, cause, effect in sorted(ranked):
        if effect not in ancestors(cause, parents):
            return cause, effect
    return None


def _reverse_outgoing(node: int, bits: LocalScore, parents: Graph) -> list[int]:
    """Turn round the node's outgoing edges where that saves bits, and return their former effects."""
    children = [child for child in parents if node in parents[child]]
    turned = []
    for child in children:
        change = {child: parents[child] - {node}, node: parents[node] | {child}}
        saving = sum(bits(end, parents[end]) - bits(end, change[end]) for end in change)
        if saving > 0 and node not in ancestors(child, parents | change):
            parents.update(change)
            turned.append(child)
    return turned
