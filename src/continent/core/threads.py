"""Our matrices are small. More BLAS threads only wait for each other, six times as long on a busy machine."""

from collections.abc import Iterator
from contextlib import contextmanager

import scipy.linalg  # noqa: F401  (it loads the BLAS that the compiled kernels call)
from threadpoolctl import ThreadpoolController

_pools = ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    with _pools.limit(limits=1, user_api="blas"):
        yield
