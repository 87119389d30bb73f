"""How one episode may depart from a variable's usual mechanism, and what that costs.

A departure is a regression of the episode's residuals on a few terms: a constant (an offset), the usual signal (a gain,
where -1 is a cut), and for each parent its usual curve and its smoothest functions (a new curve). New curves for all
parents are a wholly new mechanism. With any of these, or with none, the noise may have a scale of its own.
"""

import numpy as np

from continent.core.kernels import kernel
from continent.core.network import Array, Indices, Mask
from continent.splines.noise import TINY

OFFSET, GAIN, FIRST_CURVE = 0, 1, 2  # places among the terms
CURVE_SIZE = 8  # functions in a new curve, beside the usual one: a single episode supports no more
ROWS_PER_TERM = 5  # with fewer, a departure could pass through its rows
COLLINEAR = 1e-6  # a term of whose energy the chosen ones leave less than this share adds nothing
KIND_BITS = 2.0  # to say which kind a departure is


def naming_bits(episodes: int) -> float:
    """To say that one of so many episodes departs."""
    return float(np.log2(episodes)) + 1


@kernel
def best_departures(
    terms: Array, residuals: Array, starts: Indices, free: Mask, sd: float, price: float, width: int
) -> tuple[Array, Array, Array]:
    """By episode: the coefficients of its departure, the size of its noise, and the bits of saying so.

    `sd` is the usual noise, `price` the bits of saying that an episode departs, and `width` the terms per parent.
    """
    count, m = len(free), len(terms)
    coefficients, sds, bits = np.zeros((count, m)), np.full(count, sd), np.zeros(count)
    for episode in np.flatnonzero(free):
        start, stop = starts[episode], starts[episode + 1]
        both = np.empty((m + 1, stop - start))
        both[:m] = terms[:, start:stop]
        both[m] = residuals[start:stop]
        coefficients[episode], sds[episode], bits[episode] = _best(both @ both.T, stop - start, sd, price, width)
    return coefficients, sds, bits


@kernel
def _best(gram: Array, n: int, sd: float, price: float, width: int) -> tuple[Array, float, float]:
    """Forward selection. The last row of the Gram matrix is the residuals'."""
    m = len(gram) - 1
    floor = COLLINEAR * np.diag(gram)[:m] + 1e-300
    per_term = np.log2(n) / 2
    stay = _noise_bits(gram[m, m], n, sd)
    rescale = _own_noise_bits(gram[m, m], n) + per_term + price
    best = min(stay, rescale)
    best_sd = sd if stay <= rescale else _own_sd(gram[m, m], n)
    best_cost = 0.0 if stay <= rescale else per_term + price
    best_coefficients = np.zeros(m)

    chosen = np.zeros(m, dtype=np.bool_)
    cost = price + KIND_BITS
    first, size = OFFSET, 1  # every other kind brings an offset with it
    while size:
        for term in range(first, first + size):
            if gram[term, term] > floor[term]:
                _sweep(gram, term)
                chosen[term] = True
        cost += size * per_term + (np.log2(m) if first else 0.0)
        usual, own = _noise_bits(gram[m, m], n, sd), _own_noise_bits(gram[m, m], n) + per_term
        if min(usual, own) + cost < best:
            best = min(usual, own) + cost
            best_sd = sd if usual <= own else _own_sd(gram[m, m], n)
            best_cost = cost + (0.0 if usual <= own else per_term)
            best_coefficients = gram[m, :m] * chosen
        first, size = _next_terms(gram, chosen, floor, n, width)
    return best_coefficients, best_sd, best_cost


@kernel
def _next_terms(gram: Array, chosen: Mask, floor: Array, n: int, width: int) -> tuple[int, int]:
    """The gain, or the first terms of one parent: whichever saves most. A size of 0 says that none pays."""
    m = len(chosen)
    rss = max(gram[m, m], n * TINY**2)
    room = n // ROWS_PER_TERM - chosen.sum()
    best, best_saving = (0, 0), 0.0
    for first in range(GAIN, m):
        most = min(1 if first == GAIN else width, room)
        if most < 1 or (first > GAIN and (first - FIRST_CURVE) % width) or chosen[first : first + most].any():
            continue
        places = np.append(np.arange(first, first + most), m)
        block = gram[places][:, places]
        for k in range(most):
            if block[k, k] > floor[first + k]:
                _sweep(block, k)
            left = max(block[most, most], n * TINY**2)
            saving = n / 2 * np.log2(rss / left) - (k + 1) * np.log2(n) / 2 - np.log2(m)
            if saving > best_saving:
                best, best_saving = (first, k + 1), saving
    return best


@kernel
def _sweep(gram: Array, k: int) -> None:
    """The sweep operator. The last row then holds the swept terms' coefficients, and the sum of squares left."""
    pivot = gram[k, k]
    column = gram[k].copy()
    for a in range(len(gram)):
        factor = column[a] / pivot
        for b in range(len(gram)):
            gram[a, b] -= factor * column[b]
    gram[k] = column / pivot
    gram[:, k] = column / pivot
    gram[k, k] = -1 / pivot


@kernel
def _noise_bits(rss: float, n: int, sd: float) -> float:
    return n * np.log2(sd) + rss / sd**2 / (2 * np.log(2))


@kernel
def _own_sd(rss: float, n: int) -> float:
    return max(np.sqrt(max(rss, 0.0) / n), TINY)


@kernel
def _own_noise_bits(rss: float, n: int) -> float:
    return _noise_bits(rss, n, _own_sd(rss, n))
