"""`LDA` among the tools that take scikit-learn's."""

import inspect
from collections import Counter

import numpy as np
import pandas as pd
import planted
import pyLDAvis.lda_model
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from sklearn.base import clone
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from adlda import LDA, load


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("parameters", [{}, {"algorithm": "mixture"}, {"learning_method": "online"}], ids=str)
def test_every_check_of_scikit_learn_passes(parameters):
    results = check_estimator(LDA(**parameters), on_skip=None)
    assert len(results) > 40
    # scikit-learn itself skips this one, for its own estimators too, unless SCIPY_ARRAY_API is set.
    assert {result["check_name"] for result in results if result["status"] != "passed"} <= {"check_array_api_input"}


@pytest.mark.parametrize("kind", [LatentDirichletAllocation, LDA])
def test_the_usual_recipe_needs_only_another_import(kind, posts):
    vectorizer = CountVectorizer()
    counts = vectorizer.fit_transform(posts)
    lda = kind(
        n_components=6,
        max_iter=10,
        learning_method="online",
        learning_offset=50.0,
        batch_size=128,
        random_state=0,
        evaluate_every=-1,
        n_jobs=1,
    )
    shares = lda.fit_transform(counts)
    names = vectorizer.get_feature_names_out()
    assert len({planted.theme_of(names[topic.argsort()[:-6:-1]]) for topic in lda.components_} - {None}) >= 4
    assert shares.shape == (len(posts), 6) and np.allclose(shares.sum(axis=1), 1)
    assert lda.n_iter_ == 10 and lda.score(counts) < 0 and 1 < lda.perplexity(counts) < len(names)
    assert lda.partial_fit(counts[:200]).components_.shape == (6, len(names))
    assert len(pyLDAvis.lda_model.prepare(lda, counts[:-1], vectorizer, n_jobs=1).topic_coordinates) == 6


@pytest.mark.filterwarnings("ignore:.*copy an earlier")
def test_components_follow_the_matrixs_columns_even_the_empty_ones(tmp_path):
    counts = np.random.default_rng(1).poisson([0, 1, 9, 0, 4], (50, 5))
    model = LDA(3, topic_word_prior=0.5, vocabulary=list("edcba"), max_iter=5).fit(counts)
    assert model.vocabulary_ == list("edcba")
    assert np.allclose((model.components_ - 0.5).sum(axis=0), counts.sum(axis=0))
    model.save(tmp_path / "model")
    with pytest.raises(ValueError, match="give them as `vocabulary`"):  # The file does not have their order.
        load(tmp_path / "model").transform(counts)
    assert np.array_equal(load(tmp_path / "model", vocabulary=list("edcba")).transform(counts), model.transform(counts))


def test_components_hold_every_token_of_the_text(model, posts):
    totals = (model.components_ - model.topic_word_prior_).sum(axis=0)
    assert dict(zip(model.vocabulary_, totals, strict=True)) == pytest.approx(Counter(" ".join(posts).split()))


def test_a_grid_search_finds_the_planted_number_of_topics(posts):
    search = GridSearchCV(LDA(max_iter=50, n_jobs=1), {"n_components": [1, 2, 6]}, cv=2).fit(pd.Series(posts))
    assert search.best_params_ == {"n_components": 6}


def test_a_pipeline_classifies_raw_text_and_gives_tables():
    texts = pd.Series([post for theme in range(3) for post in planted.posts(100, [theme])], index=range(500, 800))
    labels = np.repeat(range(3), 100)
    pipeline = clone(make_pipeline(LDA(4, max_iter=30), LogisticRegression())).set_output(transform="pandas")
    assert pipeline.fit(texts, labels).score(texts, labels) > 0.95
    shares = pipeline[0].transform(texts)
    assert list(shares.columns) == ["lda0", "lda1", "lda2", "lda3"] and shares.index.equals(texts.index)


def test_gensim_gives_the_topics_the_same_npmi(model, posts):
    texts = model.tokenize(posts[:-1])
    topics = model.topics(posts[:-1])
    peer = CoherenceModel(
        topics=list(topics["words"]),
        texts=texts,
        dictionary=Dictionary(texts),
        coherence="c_npmi",
        window_size=100,
        processes=1,
    )
    assert np.allclose(peer.get_coherence_per_topic(), topics["npmi"])


def test_every_parameter_and_method_is_documented():
    assert [name for name in inspect.signature(LDA).parameters if name not in LDA.__doc__] == []
    assert [name for name in dir(LDA) if name[0] != "_" and not inspect.getdoc(getattr(LDA, name))] == []
