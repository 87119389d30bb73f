"""What has been computed from samples. A stream has one cache, and an entry lives only as long as its samples."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from continent.core.network import Network
from continent.core.sample import Sample

Result = TypeVar("Result")


class Cache:
    def __init__(self, networks: Mapping[Sample, Network] | None = None) -> None:
        self.networks: WeakKeyDictionary[Sample, Network] = WeakKeyDictionary(networks or {})
        self._pairs: WeakKeyDictionary[Sample, WeakKeyDictionary[Sample, dict[object, Any]]] = WeakKeyDictionary()

    def of_pair(self, compute: Callable[[Sample, Sample], Result], first: Sample, second: Sample) -> Result:
        """`compute(first, second)`, once. The result must not hold on to the samples, or they would never go."""
        partners = self._pairs.setdefault(first, WeakKeyDictionary())
        results = partners.setdefault(second, {})
        if compute not in results:
            results[compute] = compute(first, second)
        return results[compute]

    def __reduce__(self) -> tuple[Any, ...]:
        """Weak references cannot be pickled. A copy keeps the networks, which are the costly part."""
        return Cache, (dict(self.networks),)
