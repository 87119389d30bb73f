"""lingam's HSIC test (Gretton et al., 2008) in single precision and few passes. RESIT spends most of its time here."""

from functools import lru_cache

import numpy as np
from lingam.hsic import get_kernel_width
from numpy.typing import NDArray
from scipy.special import gammaincc

from continent_bench.answers import Rows

LEAST_EXPONENT = -40  # below it the kernel is as good as 0, and its products would be slow denormal numbers


def hsic_test_gamma(x: Rows, y: Rows) -> tuple[float, float]:
    """The statistic, and its p-value under a gamma approximation."""
    n = len(x)
    kernel_x, mean_x = _centred_kernel(np.ascontiguousarray(x).tobytes(), n)
    kernel_y, mean_y = _centred_kernel(np.ascontiguousarray(y).tobytes(), n)
    product = kernel_x * kernel_y
    statistic = float(product.sum(axis=1).sum(dtype=float)) / n

    # The statistic's moments under independence, and the gamma distribution that has them.
    diagonal = product.diagonal()
    squares = float(np.vdot(product, product)) - float(diagonal @ diagonal)
    variance = 2 * (n - 4) * (n - 5) * squares / (n**2 * (n - 1) ** 2 * (n - 2) * (n - 3))
    mean = (1 - mean_x) * (1 - mean_y) / n
    shape = mean**2 / variance
    scaled_statistic = max(statistic, 0) * mean / (variance * n)
    return statistic, float(gammaincc(shape, scaled_statistic))


@lru_cache(maxsize=2)  # both sides of the last test; they come as bytes, as arrays cannot be keys
def _centred_kernel(values: bytes, n: int) -> tuple[NDArray[np.float32], float]:
    """Also the kernel's mean off its diagonal."""
    x = np.frombuffer(values).reshape(n, -1)
    x = (x - x.mean(axis=0)) / get_kernel_width(x)

    # One matrix product gives every exponent, as -|a - b|²/2 = a·b - |a|²/2 - |b|²/2.
    half_squares = -(x**2).sum(axis=1, keepdims=True) / 2
    ones = np.ones((n, 1))
    left = np.hstack([x, half_squares, ones], dtype=np.float32)
    right = np.hstack([x, ones, half_squares], dtype=np.float32)
    kernel = left @ right.T
    np.maximum(kernel, LEAST_EXPONENT, out=kernel)
    np.exp(kernel, out=kernel)

    means = kernel.mean(axis=1)
    overall = float(means.mean(dtype=float))
    kernel -= means - overall
    kernel -= means[:, None]
    mean_off_diagonal = (n * overall - 1) / (n - 1)
    return kernel, mean_off_diagonal
