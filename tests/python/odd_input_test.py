"""Documents in shapes that could be misread without a word."""

import io
import os
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from programs import execute
from sklearn.pipeline import make_pipeline

from adlda import LDA, load

POSTS = ["足球 比赛 进球", "球队 冠军 足球", "银行 利率 股票", "666"]
TABLE = pd.DataFrame({"id": range(4), "text": POSTS})


def fitted(documents, **parameters):
    return LDA(2, max_iter=5, n_jobs=1, **parameters).fit(documents)


@pytest.mark.parametrize(
    "form",
    [
        lambda: [[" ", *post.split(), "\u3000", "\n"] for post in POSTS],
        lambda: pd.read_csv(io.StringIO(TABLE.to_csv()), chunksize=3),
        lambda: [TABLE[:2], TABLE[2:]],
        lambda: TABLE[["text"]].to_numpy().tolist(),
        lambda: list(TABLE[["text"]].itertuples(index=False)),
        lambda: pd.Series([*POSTS[:3], 666]),
        lambda: [*POSTS[:3], 666.0],
    ],
    ids=["blank tokens", "chunks", "list of tables", "rows", "tuples", "a number", "a float"],
)
def test_each_form_gives_the_model_of_plain_posts(form, saved):
    assert saved(fitted(form())) == saved(fitted(POSTS))


def test_a_chunk_with_no_text_keeps_its_rows():
    model = fitted(TABLE)
    assert np.array_equal(model.transform(pd.read_csv(io.StringIO("id,text\n7,\n8,"))), model.transform(["", ""]))


def test_a_table_of_one_column_is_a_list_of_words():
    assert "足球" not in fitted(POSTS, stopwords=pd.DataFrame({"word": ["足球"]})).vocabulary_
    with pytest.raises(ValueError, match="stopwords is a table of 2"):
        fitted(POSTS, stopwords=TABLE)


def test_columns_go_by_their_words_in_any_order(tmp_path):
    counts = pd.DataFrame([[9, 0, 1], [0, 7, 1]], columns=["a", "b", "text"])
    fitted(counts).save(tmp_path / "model")
    for model in (fitted(counts), load(tmp_path / "model", vocabulary=list(counts))):
        assert np.array_equal(model.transform(counts.iloc[:, ::-1]), model.transform(counts))


def test_the_callers_matrix_is_never_written_to():
    counts = scipy.sparse.csr_matrix(([1, 2, 3, 1], [2, 0, 1, 1], [0, 2, 4]), shape=(2, 3))
    for array in (counts.data, counts.indices, counts.indptr):
        array.flags.writeable = False
    assert fitted(counts).transform(counts).shape == (2, 2) and counts.indices.tolist() == [2, 0, 1, 1]


def test_showing_a_pipeline_builds_no_dense_matrix():
    pipeline = make_pipeline(LDA(2, max_iter=1)).fit(POSTS)
    pipeline._repr_mimebundle_()
    assert "components_" not in vars(pipeline[0])


def test_a_files_name_need_not_be_utf8(tmp_path, saved):
    path = tmp_path / os.fsdecode("微博.txt".encode("gbk"))
    path.write_text("\n".join(POSTS))
    fitted(path).save(path.with_suffix(".adlda"))
    assert saved(load(path.with_suffix(".adlda"))) == saved(fitted(POSTS))
    with pytest.raises(ValueError, match="would replace a model"):
        fitted(POSTS).report().save(path.with_suffix(".adlda"))


def test_an_edited_model_shares_no_state_with_the_old_one():
    old = fitted(POSTS, stopwords=["a"]).set_output(transform="default")
    new = old.edit(name={0: "x"}).set_output(transform="pandas")
    new.stopwords.append("b")
    assert isinstance(old.transform(POSTS), np.ndarray) and old.stopwords == ["a"]


def test_partial_fit_may_see_the_same_text_again_and_update_may_not():
    model = fitted(POSTS).partial_fit(POSTS).partial_fit(POSTS)
    with pytest.raises(ValueError, match="count twice"):
        model.update(POSTS)


@pytest.mark.parametrize(
    "call", ["model.transform(texts[:1])", "model.transform(texts)", "LDA(5, max_iter=10**7).fit(texts)"]
)
def test_a_daemon_thread_in_a_call_lets_the_interpreter_end(call):
    script = f"""
import threading, time
from adlda import LDA
texts = [f"w{{i % 7}} w{{i % 11}}" for i in range(500)]
model = LDA(5, max_iter=5).fit(texts)
def serve():
    while True: {call}
threading.Thread(target=serve, daemon=True).start()
time.sleep(0.2)"""
    assert not execute([sys.executable, "-Wignore", "-c", script]).stderr
