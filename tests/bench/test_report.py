"""The benchmark's page, as a reader meets it in a browser, and its verdicts on the paper's claims."""

import json
import re
from urllib.parse import urlparse
from urllib.request import url2pathname

import matplotlib as mpl
import pandas as pd
import pytest
from PIL import Image

from continent_bench.figures import claims, replication, report, roster
from continent_bench.figures.drawing import draw
from continent_bench.figures.results import Results
from continent_bench.running.config import load_config

GES = "GES $1 | <b>"
STUDIES = {
    "selection_bias": {"title": "Selection bias", "figure": "fig2_selection_bias"},
    "interventions": {"title": "Interventions", "figure": "fig3_interventions", "held_out": 2},
    "drift": {"figure": "my #1 streams?"},
    "seasons": {"figure": "my #1 streams?"},
    "network": {"source": "networks"},
    "floods": {"source": "danube"},
    **{f"nets {k}": {"source": "fitted", "figure": "blind_families", "set_aside": True} for k in range(4)},
}
DRAWN = ("fig2_selection_bias", "fig5_model_count", "my__1_streams_", "table1_held_out", "network", "floods")
WIDE = "blind_families"


@pytest.fixture(scope="module")
def folder(invent, ending, tmp_path_factory):
    """A grid with a failed, a timed-out, an unsupported and a skipped run, and an experiment that lacked its data."""
    results = invent(STUDIES)
    results = ending(results, "error", "method == 'ges' and study == 'selection_bias' and seed == 0")
    results = ending(results, "timeout", "method == 'continent' and study == 'interventions' and seed == 1")
    results = ending(results, "unsupported", "method == 'boss' and study == 'drift'")
    results = ending(results, "skipped", "method == 'topic' and study == 'seasons'")
    results.config["experiment"]["sachs"] = results.design("drift") | {"title": "Proteins", "figure": "sachs"}
    folder = tmp_path_factory.mktemp("report")
    results.runs.to_csv(folder / "runs.csv")
    results.steps.to_csv(folder / "steps.csv")
    (folder / "config.json").write_text(json.dumps(results.config))
    for name in (*DRAWN, WIDE):
        draw(name, results, folder)
    for stem in ("summary", "comparison", "losses", "paper_leads", "coverage"):
        replication.table(stem, results).save(folder / "tables")
    report.write(folder)
    return folder


@pytest.fixture(scope="module")
def page(browser, folder):
    page = browser.new_page()
    page.goto((folder / "report.html").as_uri())
    yield page
    page.close()


@pytest.mark.parametrize("width", [1280, 390])
def test_the_page_can_be_read_at_any_width(folder, faults_of_page, width):
    assert faults_of_page(folder / "report.html", width) == []


@pytest.mark.parametrize("width", [1280, 390])
def test_every_picture_is_shown_with_text_of_at_least_11_pixels(folder, browser, width):
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.goto((folder / "report.html").as_uri())
    page.locator("details").evaluate_all("all => all.forEach(own => own.open = true)")
    shown = page.locator("figure img:visible").evaluate_all("all => all.map(own => [own.src, own.width])")
    box = page.locator(f"#{WIDE} figure > a").first
    scrolled = box.evaluate("box => (box.scrollLeft = box.scrollWidth, box.scrollLeft)")
    assert (scrolled > 0) == page.locator(f"#{WIDE} .hint").first.is_visible() == (width == 390)
    page.close()
    assert len(shown) == len(list(folder.glob("figures/**/*.png")))
    for address, pixels in shown:
        with Image.open(url2pathname(urlparse(address).path)) as picture:
            points = 72 * picture.width / picture.info["dpi"][0]
        assert mpl.rcParams["font.size"] * pixels / points >= 11, address


def test_a_picture_has_a_palette_and_a_white_ground(folder):
    with Image.open(folder / f"figures/{WIDE}.png") as picture:
        assert picture.mode == "P" and picture.convert("RGB").getpixel((0, 0)) == (255, 255, 255)


def test_the_page_opens_with_the_data_that_was_set_aside_and_has_the_losses_close_by(page):
    *groups, table = page.locator("#part-opening h3").all_inner_texts()
    assert "set aside" in groups[0] and groups[1:] == ["On data that shaped the default"]
    assert table == "Where another method is ahead"
    section = page.locator("section").filter(has=page.get_by_role("heading", name=report.SET_ASIDE, exact=True))
    assert section.locator("article").evaluate_all("all => all.map(own => own.id)") == [WIDE]


def test_the_claims_come_next_and_then_the_papers_figures_with_their_files(page):
    assert page.locator("h2").all_inner_texts()[:4] == [
        "Where continent_plus wins and loses",
        "The paper's claims, and what we found",
        "Contents",
        "The paper's figures and table",
    ]
    titles = page.locator("#part-paper h3").all_inner_texts()
    assert [title.split(".")[0] for title in titles if "." in title] == ["Figure 2", "Table 1", "Figure 5"]
    assert set(page.locator("article h3").all_inner_texts()) <= set(page.locator("nav a").all_inner_texts())
    for place, name, file in [
        ("#fig2_selection_bias", "PDF", "figures/fig2_selection_bias.pdf"),
        ("#fig2_selection_bias", "Numbers (CSV)", "figures/fig2_selection_bias.csv"),
        ("#table-table1_held_out", "Numbers (CSV)", "tables/table1_held_out.csv"),
    ]:
        assert page.locator(place).get_by_role("link", name=name).get_attribute("href") == file


def test_each_run_that_gave_no_answer_is_named_and_so_is_what_was_left_out(page):
    rows = [row.locator("td").all_inner_texts() for row in page.locator("#part-gaps tbody tr").all()]
    assert rows == [
        [GES, "Selection bias", "5", "1 of 4", "Failed with an error"],
        ["continent", "Interventions", "5", "1 of 4", "Timed out"],
        ["boss", "drift", "5", "4 of 4", "Unsupported: it cannot take the data"],
        ["topic", "seasons", "5", "4 of 4", "Skipped: a limit in the config kept it from trying"],
    ]
    parts, experiments, methods = page.locator("#part-gaps dd").all_inner_texts()
    assert "Figure 1." in parts and "Figure 6." in parts and "Figure 2." not in parts
    assert (experiments, methods) == ("Proteins", "GLOBE; JCI-PC; LiNGAM")


def test_the_page_says_which_method_is_the_papers_and_that_the_merge_is_ours(page):
    assert "our own merge" in page.locator("p").first.inner_text()
    said = page.locator("#part-methods").locator("h3, dt").all_inner_texts()
    assert said[:5] == ["The paper's method", "continent", "The paper's baselines", GES, "resit"]
    assert set(load_config("extended").methods) - set(roster.ABOUT) == {"cdnod_kernel"}  # which has its module's


def test_sampled_and_measured_data_stand_apart_and_no_heading_says_our(page):
    for heading, titles in {report.SAMPLED: ["network"], report.MEASURED: ["floods"]}.items():
        section = page.locator("section").filter(has=page.get_by_role("heading", name=heading))
        assert section.locator("h3").all_inner_texts() == titles
    assert not re.findall(r"(?i)\bours?\b", " ".join(page.locator("h1, h2, h3, dt, th, td").all_text_contents()))


def test_the_comparison_has_its_best_in_bold(page, folder):
    best = pd.read_csv(folder / "tables/comparison.csv").query("is_best == True")
    assert page.locator("#table-comparison td b").count() == len(best) >= len(STUDIES)


def test_no_interval_on_the_page_leaves_its_range_or_rests_on_two_runs(page, folder):
    text = page.locator("body").text_content()
    intervals = re.findall(r"\(([+-]?[\d.]+)\sto\s([+-]?[\d.]+)\)", text)
    ends = {end for interval in intervals for end in interval} - {"7.00"}  # a user's metric has no known range
    assert "±" not in text.replace(page.locator("#table-comparison").text_content(), "") and len(ends) > 50
    assert all(abs(float(end)) <= 1 for end in ends)
    summary = pd.read_csv(folder / "tables/summary.csv")
    shares_rows = summary.experiment.isin(["network", "floods"])
    assert (summary.f1_low.isna() == ((summary.runs < 3) | shares_rows)).all()


def graded(invent, own, baselines=roster.BASELINES):
    """CONTINENT's F1 is `own` by seed, and every baseline's is 0.5."""
    methods = {"continent": {"contexts": True}} | {name: {"in_paper": True} for name in baselines}
    results = invent({"selection_bias": {}}, methods)
    runs = results.runs[results.runs.seed < len(own)]
    f1 = runs.seed.map(dict(enumerate(own))).where(runs.method == "continent", 0.5)
    return Results(runs.assign(f1=f1), results.steps, results.config)


@pytest.mark.parametrize(
    ("own", "baselines", "verdict", "words"),
    [
        ([0.9, 0.91, 0.92], roster.BASELINES, claims.HOLDS, "ahead in 5 of 5"),
        ([0.9, 0.91, 0.92], ["ges"], claims.IN_PART, "not compared with GLOBE, RESIT"),
        ([0.9, 0.2, 0.6], ["ges"], claims.NOT_FOUND, "ties with ges at d = 5"),
        ([0.1, 0.11, 0.12], ["ges"], claims.NOT_FOUND, "behind ges at d = 5"),
        ([0.9, 0.91], ["ges"], claims.TOO_FEW, "higher in 1 of 1"),
    ],
)
def test_a_verdict_follows_from_the_runs(invent, own, baselines, verdict, words):
    bias, interventions, *_ = claims.claims(graded(invent, own, baselines))
    assert bias.finding.verdict == verdict
    assert words in " ".join(bias.finding.evidence)
    assert interventions.finding.verdict == claims.NOT_TESTED


@pytest.mark.parametrize(("final", "verdict"), [([0.0] * 4, claims.HOLDS), ([0.0, 0.5, 0.0, 0.5], claims.NOT_FOUND)])
def test_a_fall_in_shd_counts_only_if_it_is_clear(invent, final, verdict):
    results = invent({"selection_bias": {}}, {"continent": {"contexts": True}})
    ended = Results(results.runs.assign(model_shd_norm=final), results.steps, results.config)
    falls, counts = (claim.finding for claim in claims.claims(ended) if claim.text.startswith("Q4"))
    assert falls.verdict == verdict
    assert counts == (
        claims.NOT_FOUND,
        ["selection_bias: it has 3.0 models after the last episode, and 1.0 after the final merge."],
    )
