"""The two full presets: what they hold, what they cost, and what their jobs ask of a cluster."""

import json
from collections import defaultdict
from functools import cache

import pytest
import yaml

from continent_bench.cli.progress import estimate
from continent_bench.figures.catalogue import Kind, targets
from continent_bench.running import costs, orders
from continent_bench.running.config import load_config
from continent_bench.running.grid import Job
from continent_bench.running.plan import Plan
from continent_bench.settings.paths import ROOT

PAPERS = {"continent", "globe", "ges", "resit", "jci_pc", "lingam"}
OURS = {"continent_plus", "continent_pooled"}
SERIES = {"delays", "breaks", "rivers", "pump"}
INCIDENTS = {"incidents", "petshop", "chemical_plant", "sockshop", "blind_sockshop"}

planned = cache(lambda *request: Plan(load_config(request[0], request[1:])))


def jobs(plan):
    """Whether their data is at hand or not."""
    return {
        Job(point, name, seeds)
        for point in plan.points
        for name in plan.config.method
        for seeds in plan.batches(point, name)
    }


def test_paper_has_the_papers_methods_and_ours_and_extended_has_all_of_it():
    assert set(planned("paper").config.method) == PAPERS | OURS
    assert {design.source for design in planned("paper").config.experiment.values()} == {
        "simulated",
        "authors",
        "reged",
    }
    assert jobs(planned("paper")) < jobs(planned("extended"))
    assert {"cam", "dagma", "flop", "topic"} <= {job.method for job in jobs(planned("extended"))}


def test_every_method_of_the_paper_and_ours_have_every_run_on_episodes():
    plan = planned("extended")
    for point, name in [(point, name) for point in set(plan.points) - SERIES - INCIDENTS for name in PAPERS | OURS]:
        runs = [run for seeds in plan.batches(point, name) for run in plan.runs_of(Job(point, name, seeds))]
        figure = plan.points[point].design.figure
        is_baseline = name in PAPERS - {"continent"}
        seeds = 0 if "families" in figure else 3 if figure == "stream_kinds" else None
        assert runs == [run for seed in plan.runs[point][: seeds if is_baseline else None] for run in seed], (
            point,
            name,
        )
        assert plan.config.method[name].limit_episodes is None


def test_a_time_series_or_an_incident_has_just_the_rivals_that_are_made_for_its_task():
    rivals = defaultdict(set)
    for job in jobs(planned("extended")):
        rivals[job.point].add(job.method)
    for own in rivals.values():
        own.remove("continent_plus")  # it runs everywhere
    assert rivals["delays"] == rivals["rivers"] == {"pcmci", "var_lingam"}
    assert rivals["breaks"] == rivals["pump"] == {"ruptures", "ruptures_columns", "changeforest"}
    assert not any(rivals[point] & (rivals["delays"] | rivals["breaks"]) for point in set(rivals) - SERIES)
    assert rivals["incidents"] == rivals["petshop"] == rivals["chemical_plant"] == rivals["sockshop"]
    assert rivals["sockshop"] == {"dowhy", "own_shift"}
    assert not any(rivals[point] & rivals["chemical_plant"] for point in set(rivals) - INCIDENTS)


@pytest.mark.parametrize("preset", ["paper", "extended"])
def test_every_figure_is_one_rectangle_of_methods_by_runs(preset):
    plan = planned(preset)
    seeds = defaultdict(set)
    for job in jobs(plan):
        seeds[plan.points[job.point].study, job.method].add((job.point, job.seeds))
    config = json.loads(orders.config(plan)) | {"studies": list(plan.config.experiment)}
    figures = [target for target in targets(config, set(seeds)) if target.kind not in (Kind.TABLES, Kind.OZONE)]
    assert len(figures) > 10
    for target in figures:
        by_method = defaultdict(set)
        for study, name in target.needs:
            by_method[name] |= seeds[study, name]
        assert len({frozenset(own) for own in by_method.values()}) == 1, target.name
    assert not any(method.max_d for method in plan.config.method.values())  # too large a stream is said to be so


def test_figures_4_and_5_follow_every_run():
    plan = planned("paper")
    assert all(plan.stamp(point, "continent", 4).is_watched for point in ("selection_bias", "interventions"))


def test_what_left_the_paper_preset_can_still_be_named_there():
    plan = planned("paper", "experiments=[stream_kinds,sachs]", "methods=[linc,topic,empty]", "method.linc.max_seeds=1")
    assert [plan.batches("seasons", name) for name in ("linc", "topic")] == [["0-0"], ["0-2", "3-5"]]


def hours(plan, chosen):
    return sum(costs.seconds(plan, job) for job in chosen if job.method not in OURS) / 3600


def is_further(job, figure):
    """Other people's data and the rivals made for it, the later seeds of the harder streams, and two slow rivals."""
    return (
        figure.startswith(("families", "sockshop", "blind_"))
        or job.method in ("flop_ranks", "flop_bagged", "direct_lingam", "tabu", "gies", "ut_igsp")
        or (figure, job.seeds) == ("stream_kinds", "3-5")
        or (job.method in ("linc", "gnies") and job.point in ("interventions", "mechanism_change"))
    )


def test_each_preset_is_measured_and_within_its_budget():
    paper, extended = planned("paper"), planned("extended")
    assert set(extended.config.method) <= set(costs.measured())
    assert 0.1 < hours(paper, jobs(paper)) <= 6
    series = {job for job in jobs(extended) if job.point in SERIES}
    further = {job for job in jobs(extended) if is_further(job, extended.points[job.point].design.figure)}
    incidents = {job for job in jobs(extended) - further if job.point in INCIDENTS}
    assert 0.1 < hours(extended, further) <= 4
    assert 0.1 < hours(extended, jobs(extended) - jobs(paper) - series - incidents - further) <= 6.5
    assert 0.05 < hours(extended, incidents) <= 15 / 60
    assert 0.1 < hours(extended, series) <= 25 / 60


@pytest.fixture
def measured(monkeypatch):
    """GES took 10 seconds a run on `iid` at d = 10, and nothing else is known."""
    monkeypatch.setattr(costs, "measured", lambda: {"ges": [costs.Cost("ges", "iid", "simulated", 10, 10, 1000, 10.0)]})
    costs._run_seconds.cache_clear()
    costs.seconds.cache_clear()
    yield
    costs._run_seconds.cache_clear()
    costs.seconds.cache_clear()


def test_an_estimate_scales_a_measurement_and_names_what_was_never_measured(measured):
    plan = planned("paper", "experiments=[iid]", "methods=[ges,resit]", "sizes=[10,20]", "rows=500", "seeds=1")
    assert costs.seconds(plan, Job("iid", "ges", "0-0")) == costs.START_SECONDS + 4 * (5 + 20)
    said = estimate(plan, plan.jobs())
    assert said == "16 runs to make, in about 2 min of CPU time (ges 2 min). The cost of resit has not been measured."


def test_a_cluster_job_asks_for_ten_times_its_cost_at_most_or_for_15_minutes():
    plan = planned("extended")
    profile = yaml.safe_load((ROOT / "workflow/profiles/slurm/config.yaml").read_text())
    for job in jobs(plan):
        members = profile["group-components"]["runs"] if costs.is_short(plan, job) else 1
        asked, needed = members * costs.minutes(plan, job), members * costs.seconds(plan, job) / 60
        assert 2 * needed <= asked <= max(15, 10 * needed), job


def test_each_attempt_asks_for_more_time(measured):
    plan = planned("paper", "experiments=[iid]", "sizes=[10]")
    assert [costs.minutes(plan, Job("iid", "ges", "0-0"), attempt) for attempt in (1, 2, 3)] == [5, 20, 80]
    assert [costs.minutes(plan, Job("iid", "resit", "0-0"), attempt) for attempt in (1, 2, 3)] == [15, 60, 240]
