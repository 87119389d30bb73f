"""Released names that gather several plug-ins. Only moved.py leads here, so no job depends on all of them."""

from continent_bench.settings import plugins
from continent_bench.sources.known import source_named
from continent_bench.sources.mechanisms import mechanism_named

MECHANISMS = {name: mechanism_named(name) for name in plugins.files("mechanisms")}
SIZES = {name: list(source_named(name).sizes or ()) for name in ("authors", "reged", "sachs", "chamber")}

polynomial = MECHANISMS["poly"]
oscillating = MECHANISMS["osc"]
kinked = MECHANISMS["kinked"]
linear = MECHANISMS["linear"]
