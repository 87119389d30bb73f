"""The settings and names of the released manual."""

import json
from importlib.util import find_spec

import pandas as pd
import pytest

from continent.cli import main
from continent_bench.running.config import load_config
from continent_bench.settings.errors import ConfigError

EXPERIMENTS = {  # source, selection, change
    "iid": ("simulated", "none", "none"),
    "selection_bias": ("simulated", "hard", "none"),
    "interventions": ("simulated", "none", "interventions"),
    "mechanism_change": ("simulated", "none", "networks"),
    "soft_selection": ("simulated", "soft", "none"),
    "mechanism_change_selection": ("simulated", "hard", "networks"),
    "authors_iid": ("authors", "none", "none"),
    "authors_selection_bias": ("authors", "released", "none"),
    "reged5": ("reged", "hard", "none"),
    "reged15": ("reged", "hard", "none"),
    "sachs": ("sachs", "none", "none"),
    "chamber": ("chamber", "hard", "none"),
    "chamber_interventions": ("chamber", "none", "interventions"),
}
QUICK_METHODS = ["continent_plus", "continent", "globe", "globe_pooled", "ges", "resit", "jci_pc", "lingam"]
OTHER_METHODS = ["cdnod", "cdnod_kernel", "topic", "continent_eq3", "sort_variance", "sort_r2", "empty"]
GRID = {
    "seeds": 3,
    "sizes": [6, 7],
    "mechanisms": ["poly", "osc", "kinked", "linear"],
    "noises": ["gaussian", "uniform", "student"],
    "rows": 60,
    "edges_per_node": 1.5,
    "reged_rows": 20000,
}


def overrides(settings, prefix=""):
    return [f"{prefix}{key}={json.dumps(value)}" for key, value in settings.items()]


def values(entry, names):
    return {name: getattr(entry, name) for name in names}


def test_the_extended_preset_has_every_experiment_and_method():
    config = load_config("extended")
    designs = {name: (own.source, own.selection, own.change) for name, own in config.experiment.items()}
    assert designs.items() >= EXPERIMENTS.items()
    assert config.method.keys() >= {*QUICK_METHODS, *OTHER_METHODS}
    assert config.download is True


def test_the_small_presets_download_nothing():
    quick = load_config("quick")
    mini = load_config("mini")
    assert quick.method.keys() >= set(QUICK_METHODS)
    assert quick.experiment.keys() >= {"iid", "selection_bias", "interventions", "mechanism_change"}
    assert mini.method.keys() >= {"continent", "ges"}
    assert mini.experiment.keys() >= {"selection_bias", "interventions"}
    assert (quick.download, mini.download) == (False, False)
    assert (quick.timeout, quick.memory_mb) == (900, 4000)


def test_lists_are_replaced_and_extended():
    lists = ["experiments=[iid]", "add_experiments=[sachs]", "methods=[ges]", "add_methods=[cdnod,example]"]
    config = load_config("mini", lists)
    assert list(config.experiment) == ["iid", "sachs"]
    assert list(config.method) == ["ges", "cdnod", "example"]


def test_the_cdt_experiment_is_there_or_asks_for_its_extra():
    if find_spec("cdt"):
        config = load_config("mini", ["add_experiments=[cdt_selection_bias]"])
        assert config.experiment["cdt_selection_bias"].source == "cdt"
    else:
        with pytest.raises(ConfigError, match=r"\[cdt\]"):
            load_config("mini", ["add_experiments=[cdt_selection_bias]"])


def test_top_level_keys_hold_for_entries_that_do_not_set_their_own():
    limits = {"timeout": 12, "memory_mb": 1234}
    rest = {"note": "A trial", "download": True}
    config = load_config("mini", [*overrides(GRID | limits | rest), "add_experiments=[sachs]"])
    assert values(config.experiment["selection_bias"], GRID) == GRID
    assert config.experiment["sachs"].sizes == [11]
    assert values(config.method["ges"], limits) == limits
    assert values(config, rest) == rest


def test_every_key_of_an_experiment():
    settings = GRID | {
        "source": "simulated",
        "name": "renamed",
        "title": "A title",
        "figure": "a_stem",
        "selection": "soft",
        "softness": 0.25,
        "change": "interventions",
        "constant": True,
        "episodes": [2, 3],
        "held_out": 1,
        "seeds_per_job": 2,
    }
    config = load_config("mini", overrides(settings, "++experiment.selection_bias."))
    assert values(config.experiment["selection_bias"], settings) == settings
    assert config.experiment["interventions"].rows != settings["rows"]


def test_every_key_of_a_method(tmp_path):
    settings = {
        "module": "jci_pc",
        "label": "PC, strict",
        "settings": {"alpha": 0.001},
        "experiments": ["interventions"],
        "max_runs": 2,
        "max_d": 9,
        "contexts": True,
        "figures": False,
        "timeout": 12,
        "memory_mb": 1234,
    }
    (tmp_path / "my.yaml").write_text(json.dumps({"method": {"strict": settings}}))
    config = load_config("mini", ["add_methods=[strict]"], str(tmp_path / "my.yaml"))
    assert values(config.method["strict"], settings) == settings


def test_the_overrides_that_the_docs_quote():
    quoted = ["method.resit.settings.regressor=forest", "method.resit.max_runs=null", "reged_rows=20000"]
    config = load_config("paper", quoted)
    assert config.method["resit"].settings["regressor"] == "forest"
    assert config.method["resit"].max_runs is None
    assert config.experiment["reged15"].reged_rows == 20000


def test_the_released_methods_keep_their_settings():
    settings = {
        "continent": {"alpha": 0.01, "period": 2, "selection_aware": False},
        "continent_plus": {"every_episode": False},
        "globe": {"knots": 10},
        "globe_pooled": {"knots": 10},
        "ges": {"score": "local_score_BDeu"},
        "jci_pc": {"alpha": 0.01},
        "resit": {"alpha": 0.05},
        "cdnod": {"alpha": 0.01, "test": "rcit", "max_rows": 500},
    }
    added = [line for name, own in settings.items() for line in overrides(own, f"+method.{name}.settings.")]
    config = load_config("extended", added)
    for name, own in settings.items():
        assert config.method[name].settings.items() >= own.items()


def test_a_file_lies_above_the_preset_and_below_the_overrides(tmp_path):
    (tmp_path / "my.yaml").write_text("seeds: 7\nrows: 70\n")
    config = load_config(preset="mini", overrides=["rows=80"], file="my.yaml", base=str(tmp_path))
    assert (config.seeds, config.rows) == (7, 80)


def test_one_table_is_split_by_a_column_and_its_truth_may_be_a_matrix(table, tmp_path):
    pd.concat([table(1).assign(week="w1"), table(2).assign(week="w2")]).to_csv(tmp_path / "all.csv", index=False)
    (tmp_path / "truth.csv").write_text("dose,level,effect\n0,1,0\n0,0,1\n0,0,0\n")
    plant = {"source": "files", "path": "all.csv", "by": "week", "truth": "truth.csv", "seeds": 5}
    (tmp_path / "my.yaml").write_text(json.dumps({"experiment": {"plant": plant}}))
    design = load_config("mini", ["add_experiments=[plant]"], "my.yaml", str(tmp_path)).experiment["plant"]
    assert (design.by, design.sizes, design.seeds) == ("week", [3], 5)
    assert (tmp_path / design.path).samefile(tmp_path / "all.csv")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["--preset", "absent"], "absent"),
        (["--preset", "mini", "seedz=3"], "seedz"),
        (["--preset", "mini", "seeds=0"], "seeds"),
        (["--preset", "mini", "add_methods=[absent]"], "absent"),
        (["--preset", "mini", "--config", "absent.yaml"], "absent.yaml"),
        (["--preset", "mini", "--profile", "absent"], "slurm"),
    ],
)
def test_a_bad_setting_is_named_before_any_job_starts(tmp_path, capsys, arguments, named):
    assert main(["reproduce", "--out", str(tmp_path / "out"), *arguments]) == 2
    assert named in capsys.readouterr().err
    assert not list(tmp_path.rglob("*.npz"))
