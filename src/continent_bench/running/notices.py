"""What a user should know of a plan before it starts."""

from collections import defaultdict

from continent_bench.running.plan import Plan

METHOD_CHANGED = "{names}: the code or the settings are not the snapshot's, so the runs in {where} are made again."
DATA_CHANGED = (
    "{names}: the code or the settings of the data have changed since the snapshot, in {where}."
    " A published run is reused only if its rows turn out to be the same."
)
FORMAT_1 = (
    "This snapshot has no hashes of files. The runs of the benchmark's own rivals are taken if their settings are the"
    " same, whatever has become of their code. Any other method runs again, unless --trust names it."
)


def notices(plan: Plan) -> list[str]:
    is_old = any(plan.published.is_of_format_1(*pair) for pair in plan.pairs)
    trust = [f"{', '.join(plan.trusted)}: the published runs are reused on trust."] * bool(plan.trusted)
    return [FORMAT_1] * is_old + trust + outdated(plan) + held_back(plan) + idle(plan)


def outdated(plan: Plan) -> list[str]:
    """Sentences on the methods whose published runs cannot be taken as they stand."""
    studies: dict[tuple[str, str], list[str]] = defaultdict(list)
    for point in plan.points:
        for name in plan.config.method:
            stored = plan.stored_stamps(point, name)
            both = [(stored[seed], plan.stamp(point, name, seed)) for seed in plan.seeds(point, name) if seed in stored]
            if any(then._replace(data=now.data) != now for then, now in both):
                studies[name, METHOD_CHANGED].append(plan.points[point].study)
            elif any(then != now for then, now in both):
                studies[name, DATA_CHANGED].append(plan.points[point].study)
    alike = defaultdict(list)
    for (name, text), where in studies.items():
        alike[text, ", ".join(dict.fromkeys(where))].append(name)
    return [text.format(names=", ".join(names), where=where) for (text, where), names in alike.items()]


def held_back(plan: Plan) -> list[str]:
    """A sentence on the methods that `stored_only` keeps from some of their runs, if there are any."""

    def lacks_runs(point: str, name: str) -> bool:
        return [job.seeds for job in plan.jobs_of(point, name)] != plan.batches(point, name)

    names = [name for name in plan.config.method if any(lacks_runs(point, name) for point in plan.points)]
    notice = f"The snapshot lacks some runs of {', '.join(names)}. They are left out; stored_only=[] makes them."
    return [notice] if names else []


def idle(plan: Plan) -> list[str]:
    """A sentence for each method whose own list of experiments, or of tasks, has none that is to run."""
    config = plan.config
    asked = sorted({design.task for design in config.experiment.values()})
    unasked = [name for name, method in config.method.items() if not set(method.tasks) & set(asked)]
    notice = f"These experiments ask for {' and '.join(asked)}, which the `tasks` of {', '.join(unasked)} lack."
    return [notice] * bool(unasked) + [
        f"{name} runs on none of these experiments; method.{name}.experiments=null lets it."
        for name, method in config.method.items()
        if method.experiments is not None and not set(method.experiments) & set(config.experiment)
    ]
