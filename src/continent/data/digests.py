"""Fingerprints of an episode's numbers, by which it is recognised under another name or format."""

import hashlib

import numpy as np

from continent.core.network import Array

LENGTH = 32  # hexadecimal digits: 128 bits, so two episodes never share one by chance

# The finaliser of SplitMix64, in which each bit of the input changes about half of the bits of the output.
MIXING = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))


def digest(rows: Array) -> str:
    """It does not depend on the order of the rows. Saved models hold it, so it must never change."""
    hashes = np.zeros(len(rows), dtype=np.uint64)
    for column in rows.T:
        canonical = np.where(np.isnan(column), np.inf, column + 0.0)  # NaN and zero each have several bit patterns
        hashes += canonical.view(np.uint64) + np.uint64(1)
        for shift, factor in MIXING:
            hashes ^= hashes >> np.uint64(shift)
            hashes *= np.uint64(factor)
    return _hexadecimal(np.sort(hashes).astype("<u8"))


def released_digest(rows: Array) -> str:
    """What models of release 0.1.0 hold: the digest of the complete rows, in their order."""
    is_complete = ~np.isnan(rows).any(axis=1)
    return _hexadecimal(rows if is_complete.all() else rows[is_complete])


def _hexadecimal(array: np.ndarray) -> str:
    return hashlib.sha256(np.ascontiguousarray(array).data).hexdigest()[:LENGTH]
