"""Fingerprints of an episode's numbers, by which it is recognised under another name or format."""

import hashlib

import numpy as np

from continent.core.network import Array

LENGTH = 32  # hexadecimal digits: 128 bits, so two episodes never share one by chance
CACHED_ROWS = 8192  # at a time, so that they stay in the processor's cache

# The finaliser of SplitMix64, in which each bit of the input changes about half of the bits of the output.
MIXING = np.array([(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)], dtype=np.uint64)


def row_hashes(rows: Array) -> np.ndarray:
    hashes = np.zeros(len(rows), dtype=np.uint64)
    for start in range(0, len(rows), CACHED_ROWS):
        own, block = hashes[start : start + CACHED_ROWS], rows[start : start + CACHED_ROWS].T
        canonical = np.where(np.isnan(block), np.inf, block + 0.0)  # NaN and zero each have several bit patterns
        for column in canonical:
            own += column.view(np.uint64) + np.uint64(1)
            for shift, factor in MIXING:
                own ^= own >> shift
                own *= factor
    return hashes


def digest(hashes: np.ndarray) -> str:
    """Of the rows with these hashes, in any order. Saved models hold it, so it must never change."""
    return _hexadecimal(np.sort(hashes).astype("<u8"))


def released_digest(rows: Array) -> str:
    """What models of release 0.1.0 hold: the digest of the complete rows, in their order."""
    is_complete = ~np.isnan(rows).any(axis=1)
    return _hexadecimal(rows if is_complete.all() else rows[is_complete])


def _hexadecimal(array: np.ndarray) -> str:
    return hashlib.sha256(np.ascontiguousarray(array).data).hexdigest()[:LENGTH]
