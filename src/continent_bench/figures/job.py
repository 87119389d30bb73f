"""The job that draws one target, or the report: CONFIG NAME --metrics FILE... --published FILE..."""

from continent_bench.figures import report
from continent_bench.figures.catalogue import REPORT, possible_targets
from continent_bench.figures.drawing import draw
from continent_bench.figures.results import Results
from continent_bench.running.files import read
from continent_bench.scoring import collect

if __name__ == "__main__":
    parser = collect.arguments()
    parser.add_argument("name")
    given = parser.parse_args()
    config, folder = read(given.config), given.config.parent
    if given.name == REPORT:
        report.write(folder)
    else:
        [needs] = [set(target.needs) for target in possible_targets(config) if target.name == given.name]
        runs, steps = collect.frames(collect.joined(config, given.metrics, given.published, needs))
        draw(given.name, Results(runs, steps, config), folder)
