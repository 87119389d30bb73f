"""A variable's best parents among those that come before it. A set of nodes is a mask, with a bit for each.

Parents are grown one by one, and then trimmed, from the Gram matrix. Each step is kept, so most sets are found by a
few look-ups, as in BOSS's grow-shrink trees (Andrews et al., 2023). Only the set that is chosen is priced on the rows.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from continent.core.knowledge import Constraints
from continent.core.tuning import TUNING
from continent.data.episodes import MIN_ROWS
from continent.model import regression
from continent.model.noise import GAUSSIAN_BITS
from continent.model.score import PLAIN, Nodes, Score, View
from continent.model.table import Table

Hints = dict[int, Nodes]  # by variable

BARRED = 1e9  # bits, for an order that puts a required parent after its child


class Account(NamedTuple):
    bits: float
    parents: Nodes = ()


class Chooser:
    """The episode is one more node, with the number after the table's last. Only the nodes after it may depart.

    The pasts have no place in the order, since they come before everything.
    """

    def __init__(self, score: Score, known: Constraints, near: list[int]) -> None:
        """By variable: its `near` ones may be its parents."""
        table = score.table
        self.score, self.episode = score, table.width
        variables, self._pasts = mask_of(range(table.d)), mask_of(range(table.d, table.width))
        self.required = [mask_of(known.required(node)) for node in range(table.d)]
        self._possible = [_possible(table, node) & ~mask_of(known.forbidden(node)) for node in range(table.d)]
        self.allowed = [own & self._possible[node] | self.required[node] for node, own in enumerate(near)]
        self.near = [own & variables | 1 << self.episode for own in near]
        self.near += [0] * (table.width - table.d) + [variables]
        self.hints: list[Nodes] = [()] * table.d
        self._unscreened = {self.episode}  # the rough score cannot tell what these stand to gain
        self._own_pasts = [0] * table.d
        for past in range(table.d, table.width):
            self._own_pasts[table.sources[past]] |= 1 << past
        self._candidates = list(self.allowed)
        self._full, self._rough = cache(self._full_account), cache(self._rough_account)
        self._offers, self._trimmed = cache(self._ranked_offers), cache(self._trimmed_account)

    def hint(self, hints: Hints, graph: dict[int, Nodes]) -> bool:
        """These act in ways that the Gram matrix cannot show, so each is tried on the rows. Were any of them new?"""
        new = [(node, hint) for node, own in hints.items() for hint in own if hint not in self.hints[node]]
        new = [(node, hint) for node, hint in new if self._possible[node] >> hint & 1]
        for node, hint in new:
            self.hints[node] += (hint,)
            if hint not in graph[node]:
                self._unscreened.add(node)
            self.allowed[node] |= 1 << hint
            self.near[node] |= 1 << hint
            self.near[hint] |= 1 << node
        return bool(new)

    def full(self, node: int, before: int) -> Account:
        if node == self.episode:
            return Account(self.score.selection.bits(before))
        return self._full(node, (before | self._pasts) & self.allowed[node], before >> self.episode, self.hints[node])

    def rough(self, node: int, before: int) -> Account:
        """With Gaussian noise, and nothing else that takes a pass over the rows."""
        if node in self._unscreened:
            return self.full(node, before)
        return self._rough(node, (before | self._pasts) & self.allowed[node])

    def rough_without_pasts(self, node: int, before: int) -> Account:
        return self._rough(node, before & self.allowed[node])

    def at_stake(self, node: int) -> float:
        """What its shape saves it as a root. With parents, its noise may have that shape, or a sharper one."""
        if node == self.episode or not self.score.table.variables[node].links:
            return 0.0
        return max(self.score.rows[node] * GAUSSIAN_BITS - self.score.bits_in(PLAIN, node, ()), 0.0)

    def _full_account(self, node: int, allowed: int, may_depart: int, hints: Nodes) -> Account:
        accounts = [self._full(node, allowed, 0, hints)] if may_depart else []
        for view in self.score.views(node, bool(may_depart)):
            parents = self._trimmed(node, self._grown(node, allowed, view), view).parents
            best = self._priced(node, parents, view)
            for hint in hints:
                if allowed >> hint & 1 and hint not in best.parents:
                    best = min(best, self._priced(node, tuple(sorted([*best.parents, hint])), view))
            accounts.append(self._unless_barred(best, node, allowed))
        return min(accounts)

    def _rough_account(self, node: int, allowed: int) -> Account:
        views = self.score.views(node, False)
        best = min(self._trimmed(node, self._grown(node, allowed, view), view) for view in views)
        return self._unless_barred(best, node, allowed)

    def _unless_barred(self, account: Account, node: int, allowed: int) -> Account:
        missing = (self.required[node] & ~allowed).bit_count()
        return Account(account.bits + missing * BARRED, account.parents) if missing else account

    def _priced(self, node: int, parents: Nodes, view: View) -> Account:
        """Least squares only approximates levels and caps, so there it may have proposed too many."""
        best = Account(self.score.bits_in(view, node, parents), parents)
        links = self.score.table.variables[node].links
        if links and not links[view.link].censoring:
            return best
        doubtful = [parent for parent in parents if not self.required[node] >> parent & 1]
        while doubtful:  # one that earns its price does so all the more once another has gone
            bits = {parent: self.score.bits_in(view, node, without(best.parents, parent)) for parent in doubtful}
            if doubtful := sorted((parent for parent in bits if bits[parent] < best.bits), key=bits.__getitem__):
                best = Account(bits[doubtful[0]], without(best.parents, doubtful.pop(0)))
        return best

    def _grown(self, node: int, allowed: int, view: View) -> int:
        """Steps are for noise that is autocorrelated, which is the rival of a variable's own past."""
        allowed &= ~self._own_pasts[node] if view.weighting == "steps" else allowed
        chosen = self.required[node] & allowed
        while True:
            for offer in self._offers(node, chosen, view):
                if offer & allowed:
                    chosen |= offer
                    break
            else:
                return chosen

    def _ranked_offers(self, node: int, chosen: int, view: View) -> list[int]:
        """The further parents that earn half their price, the best first. With others, they may earn it all."""
        score, known, others = self.score, members(chosen), members(self._candidates[node] & ~chosen)
        prices = score.prices(node, others).tolist()
        if score.are_levels([node, *known, *others]):
            now = score.bits_in(view, node, known)
            bits = [score.bits_in(view, node, members(chosen | 1 << other)) for other in others]
            gains = [now - own + price for own, price in zip(bits, prices)]
        else:  # one with gaps goes by the rows that have it
            whole = tuple(other for other in others if other not in score.table.with_gaps)
            found = dict(zip(whole, self._gains(node, known, whole, view))) if whole else {}
            gains = [
                found[other] if other in found else self._gains(node, known, (other,), view)[0] for other in others
            ]
        offers = [(gain - TUNING.promising * price, other) for gain, price, other in zip(gains, prices, others)]
        return [1 << other for saved, other in sorted(offers, reverse=True) if saved > 0]

    def _gains(self, node: int, known: Nodes, others: Nodes, view: View) -> list[float]:
        score, gappy = self.score, self.score.gappy(node, *known, *others)
        if gappy and score.complete(gappy).sum() < MIN_ROWS:
            return [0.0] * len(others)
        design = score.design(node, known + others, view, gappy, rough=True)
        gains = regression.gains(design.gram, design.first, design.sizes, len(known), design.targets, design.n)
        return [gain * score.rows[node] / design.n for gain in gains.tolist()]

    def _trimmed_account(self, node: int, chosen: int, view: View) -> Account:
        score, parents = self.score, members(chosen)
        gappy = score.gappy(node, *parents)
        if score.are_levels([node, *parents]) or (gappy and score.complete(gappy).sum() < MIN_ROWS):
            return self._priced(node, parents, view)
        design = score.design(node, parents, view, gappy, rough=True)
        share = design.n / score.rows[node]
        solution = design.solve(share * score.prices(node, parents))
        kept = tuple(j for j, count in zip(parents, solution.kept.tolist()) if count or self.required[node] >> j & 1)
        if not kept and not view.may_depart:  # it is priced on the rows only once, and the shape of a root says much
            return Account(score.bits_in(view, node, ()))
        is_as_it_is = score.table.variables[node].links and not view.link
        as_root = score.rows[node] * GAUSSIAN_BITS if is_as_it_is else score.bits_in(view, node, ())
        bits = as_root + solution.bits / share
        if not score.table.variables[node].links:  # least squares can promise more than all that levels cost
            bits = max(bits, 0.0)
        return Account(bits + score.prices(node, kept).sum(), kept)


def _possible(table: Table, node: int) -> int:
    """A cycle or a trend has no causes, and what differs from row to row cannot set a trait."""
    if table.traits[node]:
        return mask_of(np.flatnonzero(table.traits))
    if table.trends[node]:
        return mask_of(past for past in range(table.d, table.width) if table.sources[past] == node)
    return 0 if table.cycles[node] else (1 << table.width) - 1


def mask_of(nodes: Iterable[int]) -> int:
    return sum(1 << int(node) for node in nodes)


def members(mask: int) -> Nodes:
    found = []
    while mask:
        lowest = mask & -mask
        found.append(lowest.bit_length() - 1)
        mask ^= lowest
    return tuple(found)


def without(nodes: Nodes, node: int) -> Nodes:
    return tuple(other for other in nodes if other != node)
