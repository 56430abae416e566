import pickle

import numpy as np
import pandas as pd
import planted
import pytest
from programs import adlda, json_lines
from sklearn.utils.estimator_checks import check_estimator

from adlda import Categorizer, load

THEMES = [theme for _ in range(100) for theme in range(5)]
TEXTS = [planted.posts(1, [theme], seed=at)[0] for at, theme in enumerate(THEMES)]
NEW = ["t0w0 t0w1 t0w2", "t1w3 t1w1 t1w0", "t4w0 t4w1 t4w2", "unknown"]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_check_of_scikit_learn_passes():
    results = check_estimator(Categorizer(max_iter=5), on_skip=None)
    assert "check_classifiers_train" in {result["check_name"] for result in results}
    assert {result["check_name"] for result in results if result["status"] != "passed"} <= {"check_array_api_input"}


@pytest.mark.parametrize("missing", [None, np.nan, "", pd.NA])
def test_a_few_labels_give_the_commands_tags(missing, tmp_path):
    labels = ["ba"[theme] if theme < 2 and at < 40 else missing for at, theme in enumerate(THEMES)]
    tagger = Categorizer(max_iter=50).fit(TEXTS, labels)
    assert tagger.classes_.tolist() == ["a", "b"] and tagger.predict(NEW).tolist() == ["b", "a", None, None]
    tagger.save(tmp_path / "model.adlda")
    rows = json_lines(adlda("infer", tmp_path / "model.adlda", "-", stdin="\n".join(NEW)).stdout)
    assert [row["category"] for row in rows] == ["b", "a", None, None]
    assert [row["confidence"] for row in rows[:2]] == pytest.approx(tagger.predict_proba(NEW)[[0, 1], [1, 0]], abs=1e-3)
    for again in (load(tmp_path / "model.adlda"), pickle.loads(pickle.dumps(tagger))):
        np.testing.assert_array_equal(again.predict_proba(NEW), tagger.predict_proba(NEW))


def test_seeds_need_no_labels_and_numbers_stay_numbers():
    seeded = Categorizer({"zero": ["t0w0", "t0w1"], "one": ["t1w0", "t1w1"]}, max_iter=50).fit(TEXTS)
    assert seeded.predict(NEW).tolist() == ["zero", "one", None, None]
    numbered = Categorizer(exhaustive=True, max_iter=5).fit(TEXTS, pd.Series(THEMES).where(lambda y: y.index < 50))
    assert numbered.predict(NEW[:3]).tolist() == [0, 1, 4]
    np.testing.assert_allclose(numbered.predict_proba(NEW).sum(axis=1), 1)
