"""lingam's HSIC test (Gretton et al., 2008) in single precision and few passes. RESIT spends most of its time here."""

from functools import lru_cache

import numpy as np
from lingam.hsic import get_kernel_width
from numpy.typing import NDArray
from scipy.special import gammaincc

from continent_bench.answers import Rows


def hsic_test_gamma(x: Rows, y: Rows) -> tuple[float, float]:
    """The statistic, and its p-value under a gamma approximation."""
    n = len(x)
    (k, mean_k), (m, mean_m) = (_centred_kernel(np.ascontiguousarray(side).tobytes(), n) for side in (x, y))
    product = k * m
    statistic = float(product.sum(axis=1).sum(dtype=float)) / n
    squares = float(np.vdot(product, product)) - float(product.diagonal() @ product.diagonal())
    variance = 2 * (n - 4) * (n - 5) * squares / (n**2 * (n - 1) ** 2 * (n - 2) * (n - 3))
    mean = (1 - mean_k) * (1 - mean_m) / n
    return statistic, float(gammaincc(mean**2 / variance, max(statistic, 0) * mean / (variance * n)))


@lru_cache(maxsize=2)
def _centred_kernel(values: bytes, n: int) -> tuple[NDArray[np.float32], float]:
    """Also the kernel's mean off its diagonal."""
    x = np.frombuffer(values).reshape(n, -1)
    x = (x - x.mean(axis=0)) / get_kernel_width(x)
    half, ones = -(x**2).sum(axis=1, keepdims=True) / 2, np.ones((n, 1))
    kernel = np.hstack([x, half, ones], dtype=np.float32) @ np.hstack([x, ones, half], dtype=np.float32).T
    np.exp(np.maximum(kernel, -40, out=kernel), out=kernel)
    means = kernel.mean(axis=1)
    overall = float(means.mean(dtype=float))
    kernel -= means - overall
    kernel -= means[:, None]
    return kernel, (n * overall - 1) / (n - 1)
