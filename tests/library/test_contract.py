"""The estimator among scikit-learn's tools, and as a copy or a file."""

import copy
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

from continent import Continent

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")


def test_it_is_fitted_from_the_first_episode_on(chain, tmp_path):
    model = Continent()
    model.save(tmp_path)
    with pytest.raises(NotFittedError):
        check_is_fitted(model)
    check_is_fitted(model.partial_fit(chain(100)))
    with pytest.raises(NotFittedError):
        check_is_fitted(clone(model))


def test_it_ends_a_pipeline(chain):
    pipeline = make_pipeline(StandardScaler(), Continent()).fit(chain(200), np.zeros(200))
    assert pipeline.predict(chain(50)) == 0 and pipeline[-1].n_features_in_ == 4


@pytest.mark.parametrize("y", [np.zeros(100), pd.Series(range(100)), [0] * 100])
def test_a_target_is_no_name(chain, y):
    model = Continent().partial_fit(chain(100), y).partial_fit(chain(100), "May", y=y)
    assert [episode.name for episode in model.episodes_] == ["episode 0", "May"]


def from_file(model, folder):
    model.save(folder)
    assert json.loads(np.load(folder / "model.npz")["manifest"].tobytes())["version"] == 4
    return Continent.load(folder)


COPIES = {
    "file": from_file,
    "pickle": lambda model, _: pickle.loads(pickle.dumps(model)),
    "deepcopy": lambda model, _: copy.deepcopy(model),
}
ARRANGED = {
    "sorted": (lambda table: table.sort_values("sales"), {}),
    "grouped": (lambda table: table.assign(shop=[f"shop {k % 30}" for k in range(len(table))]), {}),
    "in no order": (lambda table: table, {"series": False}),
    "past the budget": (lambda table: pd.concat([table] * 10, ignore_index=True), {"max_rows": 20}),
}


@pytest.mark.parametrize("how", COPIES)
@pytest.mark.parametrize("arranged", ARRANGED)
def test_a_copy_goes_on_as_the_model_would_have(rng, tmp_path, how, arranged):
    arrange, settings = ARRANGED[arranged]
    prices = rng.uniform(0, 3, (3, 200))
    tables = [arrange(pd.DataFrame({"price": own, "sales": own**2 + rng.normal(size=200)})) for own in prices]
    model = Continent(**settings).fit(tables[:2])
    before = model.answer_
    copied = COPIES[how](model, tmp_path)
    assert copied.answer_ == before

    unbroken = Continent(**settings).fit(tables)
    assert copied.partial_fit(tables[2]).answer_ == unbroken.answer_
    assert copied.effect("price", "sales") == unbroken.effect("price", "sales")
    assert len(model.episodes_) == 2
