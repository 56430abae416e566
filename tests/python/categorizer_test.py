import pickle

import numpy as np
import pandas as pd
import planted
import pytest
from programs import adlda, json_lines
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

from adlda import LDA, Categorizer, load

THEMES = [theme for _ in range(100) for theme in range(5)]
TEXTS = [planted.posts(1, [theme], seed=at)[0] for at, theme in enumerate(THEMES)]
NEW = ["t0w0 t0w1 t0w2", "t1w3 t1w1 t1w0", "t4w0 t4w1 t4w2", "unknown"]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_check_of_scikit_learn_passes():
    results = check_estimator(Categorizer(max_iter=5), on_skip=None)
    assert "check_classifiers_train" in {result["check_name"] for result in results}
    assert {result["check_name"] for result in results if result["status"] != "passed"} <= {"check_array_api_input"}


@pytest.mark.parametrize("missing", [None, np.nan, "", pd.NA, "NA", -1, []])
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


@pytest.mark.parametrize("classes", [[1, 2, 10, -5, 0], [1.0, 2.0, 10.0, 5.0, 0.0], [True, False] * 3, list("10234")])
def test_classes_keep_their_type_and_order_through_saving(classes, tmp_path):
    tagger = Categorizer(max_iter=5).fit(TEXTS, [classes[theme] for theme in THEMES])
    tagger.save(tmp_path / "model.adlda")
    for each in (tagger, load(tmp_path / "model.adlda"), load(tmp_path / "model.adlda").update(TEXTS[:50])):
        assert each.classes_.tolist() == sorted(set(classes)) and each.classes_.dtype == np.array(classes).dtype
        assert each.predict(NEW[:3]).tolist() == [classes[0], classes[1], classes[4]]
        np.testing.assert_array_equal(each.predict_proba(NEW), tagger.predict_proba(NEW))
        assert each.predict(NEW)[3] in classes


def test_labels_go_with_paths_and_iterators_one_for_each_document(tmp_path):
    pd.DataFrame({"text": TEXTS}).to_csv(path := tmp_path / "posts.csv", index=False)
    expected = Categorizer(max_iter=5).fit(TEXTS, THEMES)
    for documents in (lambda: path, lambda: iter(TEXTS)):
        tagger = Categorizer(max_iter=5)
        np.testing.assert_array_equal(tagger.fit_transform(documents(), THEMES), expected.transform(TEXTS))
        assert tagger.score(documents(), iter(THEMES)) == expected.score(TEXTS, THEMES) > 0.95
        with pytest.raises(ValueError, match="499 labels, but more documents"):
            tagger.fit(documents(), THEMES[1:])
        with pytest.raises(ValueError, match="501 labels, but 500 documents"):
            tagger.fit(documents(), [*THEMES, 0])
    with pytest.raises(ValueError, match="no label in y is one of the categories"):
        expected.score(NEW, list("abcd"))


def test_any_model_is_labelled_with_lists_and_checked_posts_and_explains_its_tags():
    topics = LDA(8, max_iter=50).fit(TEXTS)
    labels = [[["a", "both"], ["b", "both"], "no", "no", "no"][theme] for theme in THEMES[:250]] + [None] * 250
    tagger = topics.label(TEXTS, pd.Series(labels), none_label="no")
    assert isinstance(tagger, Categorizer) and tagger.classes_.tolist() == ["a", "b", "both"]
    np.testing.assert_array_equal(tagger.transform(NEW), topics.transform(NEW))
    same = Categorizer(n_components=8, max_iter=50, none_label="no").fit(TEXTS, labels)
    np.testing.assert_array_equal(same.predict_proba(NEW), tagger.predict_proba(NEW))
    assert tagger.score(NEW, [["a", "both"], ["b", "both"], "no", None]) == 1
    reasons = tagger.explain(NEW)
    assert reasons["category"].tolist() == tagger.predict(NEW).tolist()
    assert {name for name, _ in reasons["categories"][0][:2]} == {"a", "both"}
    assert sorted(reasons["category_words"][0]) == NEW[0].split()
    unchecked = tagger.label(TEXTS, [own[0] if isinstance(own, list) else None for own in labels], none_label="")
    assert unchecked.classes_.tolist() == ["a", "b"] and unchecked.categories()["precision"].isna().all()


def test_a_loaded_model_has_its_parameters_and_numbers_beside_marks_stay_numbers(tmp_path):
    labels = [[2, 10, 0, "NA", "NA"][theme] for theme in THEMES]
    Categorizer(none_label=0, max_iter=5).fit(TEXTS, labels).update(TEXTS[2:50:5], [0] * 10).save(
        tmp_path / "model.adlda"
    )
    loaded = load(tmp_path / "model.adlda")
    assert (
        loaded.classes_.tolist() == clone(loaded).set_params(max_iter=5).fit(TEXTS, labels).classes_.tolist() == [2, 10]
    )
    with pytest.raises(ValueError, match="matrix of indicators"):
        Categorizer().fit(TEXTS, np.eye(5, dtype=int)[THEMES].tolist())
