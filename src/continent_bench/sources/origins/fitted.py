"""The source `fitted`: published networks with their parameters. `dataset` is `categories` or `gaussian`."""

from numpy.random import Generator

from continent_bench.settings.errors import require_among
from continent_bench.settings.schema import Experiment
from continent_bench.sources.networks import from_bnlearn
from continent_bench.sources.origins._families import Family, from_r
from continent_bench.sources.source import Run, Simulator, check_contexts

SIZES = {
    "categories": {
        "APSsystem.rda": 10,
        "agropastoral1.rda": 15,
        "alarm.rds": 37,
        "argument.rda": 10,
        "charleston.rda": 24,
        "child.rds": 20,
        "corical.rda": 20,
        "crimescene.rda": 9,
        "curacao4.rda": 13,
        "drainage.rda": 11,
        "enrollment.rda": 8,
        "foodallergy1.rda": 8,
        "grounding.rda": 36,
        "hepar2.rds": 70,
        "lidar.rda": 9,
        "permaBN.rda": 14,
        "ropesegment.rda": 11,
        "soillead.rda": 9,
        "water.rds": 32,
        "waterlead.rda": 17,
    },
    "gaussian": {
        "algal2.rda": 9,
        "diagnosis.rda": 16,
        "ecoli70.rds": 46,
        "lexical.rda": 8,
        "magic-niab.rds": 44,
        "parkinson.rda": 34,
        "suffocation.rda": 35,
        "turbine2.rda": 16,
    },
}


class Fitted(Family):
    def load(self, design: Experiment, run: Run, rng: Generator) -> Simulator:
        [file] = self.public_files(design, run)
        network = from_bnlearn(from_r(file)).in_standard_deviations(rng)
        return Simulator(lambda: network)

    def every_member(self, design: Experiment) -> dict[str, int]:
        require_among("the dataset of the source fitted", [design.dataset], SIZES)
        return SIZES[design.dataset]

    def public_files(self, design: Experiment, run: Run) -> list[str]:
        return [f"fitted/{design.dataset}/{self.member(design, run)}"]

    def check(self, key: str, design: Experiment) -> None:
        require_among(f"{key}.change", [design.change], ("none", "interventions"))
        check_contexts(key, design)


SOURCE = Fitted()
