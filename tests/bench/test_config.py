import pytest

from continent.cli import main
from continent_bench.running.config import load_config
from continent_bench.running.plan import Plan
from continent_bench.settings.compose import compose_config


@pytest.mark.parametrize(
    ("override", "named"),
    [
        ("sedes=3", "sedes"),
        ("+sedes=3", "sedes"),
        ("+experiment.iid.sedes=3", "did you mean seeds"),
        ("seeds=many", "many"),
        ("seeds=0", "seeds"),
        ("sizes=[1]", "sizes"),
        ("sizes=[5", "sizes"),
        ("noises=[gausian]", "did you mean gaussian"),
        ("methods=[gess]", "did you mean ges"),
        ("experiments=[idd]", "did you mean iid"),
        ("reged_rows=600", "20000"),
        ("experiment.iid.selektion=hard", "selektion"),
        ("method.resit.settings.regressor=tree", "forest"),
        ("+method.resit.settings.alfa=0.1", "did you mean alpha"),
        ("method.resti.max_runs=1", "resti"),
        ("method.ges.colour=bleu", "a colour"),
        ("--preset=extended experiments=[iid] methods=[linc]", "method.linc.experiments=null"),
        ("focus=gess", "did you mean ges"),
        ("draw_metrics=[skeleton]", "did you mean skeleton_f1"),
        ("lead_metric=sid", "sid_norm"),
        ("experiment.iid.graph=scalefree", "did you mean scale_free"),
        ("--profile=slrum", "did you mean slurm"),
        ("+experiment.own={source:files,path:none.csv,truth:none.csv} add_experiments=[own]", "none.csv"),
        ("--preset=quik", "did you mean quick"),
    ],
)
def test_a_bad_setting_gets_one_line(tmp_path, capsys, override, named):
    assert main(["reproduce", "--out", str(tmp_path / "out"), "--snakemake=--dry-run", *override.split()]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert named in line
    assert not (tmp_path / "out").exists()


def test_top_level_keys_reach_every_experiment_that_does_not_set_them():
    config = load_config("paper", ["seeds=2", "reged_rows=20000"])
    assert (config.experiment["iid"].seeds, config.experiment["reged5"].seeds) == (2, 20)
    assert "reged/reged0_test.data" in Plan(config).public_files("reged5")


def test_the_paper_grid_takes_all_the_authors_files():
    plan = Plan(load_config("paper"))
    assert len(plan.public_files("authors_iid")) == 2 * 61
    assert plan.batches("mechanism_change", "ges") == []


def test_a_users_data_set_takes_nothing_from_our_experiment_of_that_name(tmp_path):
    (tmp_path / "mine.yaml").write_text("experiment: {petshop: {source: files, path: shop.csv}}")
    own = compose_config("quick", (), tmp_path / "mine.yaml").experiment["petshop"]
    assert (own.source, own.title, own.figure) == ("files", "", "")
