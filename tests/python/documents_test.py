"""Every form of documents gives the command line's model, and what is none is refused."""

import random
import sqlite3
from pathlib import Path

import chinese
import numpy as np
import pandas as pd
import polars as pl
import programs
import pyarrow as pa
import pytest
import scipy.sparse
from programs import model_bytes, train, write
from sklearn.feature_extraction.text import CountVectorizer

from adlda import LDA, load

PARAMETERS = {"n_components": 5, "max_iter": 12, "shards": 3, "random_state": 7}
FLAGS = {"topics": 5, "sweeps": 12, "shards": 3, "seed": 7}


def split(texts):
    return [text and text.split() for text in texts]


def counted(texts):
    vectorizer = CountVectorizer()
    counts = vectorizer.fit_transform(text or "" for text in texts)
    return pd.DataFrame(counts.toarray(), columns=vectorizer.get_feature_names_out())


FORMS = {
    "list": list,
    "NaN": lambda texts: tuple(text or np.nan for text in texts),
    "generator": lambda texts: (text for text in texts),
    "tokens": split,
    "arrays of tokens": lambda texts: pd.Series([words and np.array(words) for words in split(texts)]),
    "tokens as pandas saves them": lambda texts: [words and repr(words) for words in split(texts)],
    "NumPy": lambda texts: np.array([text or "" for text in texts]),
    "NumPy column": lambda texts: np.array(texts, object)[:, None],
    "pandas": lambda texts: pd.Series(texts, index=range(len(texts), 0, -1)),
    "pandas NA": lambda texts: pd.Series(texts, dtype="string"),
    "pandas categories": lambda texts: pd.Series(texts, dtype="category"),
    "pandas table": lambda texts: pd.DataFrame({"likes": 1, " ": "x", "Text": texts}),
    "pandas table of one column": lambda texts: pd.DataFrame({"content": texts}),
    "Polars": pl.Series,
    "Polars tokens": lambda texts: pl.Series(split(texts)),
    "Polars table": lambda texts: pl.DataFrame({"likes": range(len(texts)), "text": texts}),
    "Arrow": lambda texts: pa.chunked_array([texts[:100], texts[100:]]),
    "Arrow tokens": lambda texts: pa.array(split(texts)),
    "Arrow table": lambda texts: pa.table({"likes": range(len(texts)), "text": texts}),
    "counts": counted,
}


@pytest.fixture(scope="module")
def texts(posts):
    """More than a batch, and the first is missing."""
    return [None, *posts[:-1], None, *(post + " more" for post in posts[:700:-1])]


@pytest.fixture(scope="module")
def truth(texts, tmp_path_factory):
    """The file, its run under mpirun, and the mixes of `adlda infer`."""
    folder = tmp_path_factory.mktemp("truth")
    file = write(folder / "posts.txt", [text or "" for text in texts])
    run = train(file, folder / "run", ranks=2, **FLAGS)
    rows = programs.json_lines(programs.adlda("infer", run, file, min_share=0).stdout)
    alpha = np.array([topic["alpha"] for topic in programs.as_json("topics", run)])
    mixes = [[share for _, share in sorted(row["topics"])] or alpha / alpha.sum() for row in rows]
    return file, run, np.array(mixes)


@pytest.mark.filterwarnings("ignore:.*copy an earlier")
@pytest.mark.parametrize("form", [*FORMS, "path", "paths", "sparse"])
def test_each_form_gives_the_bytes_and_the_mixes_of_the_command_line(form, texts, truth, saved):
    file, run, mixes = truth
    model = LDA(**PARAMETERS)
    if form == "sparse":
        table = counted(texts)
        documents, model.vocabulary = scipy.sparse.coo_array(table.to_numpy()), table.columns
    else:
        documents = {"path": file, "paths": [file]}.get(form) or FORMS[form](texts)
    assert np.allclose(model.fit_transform(documents), mixes, rtol=1e-3, atol=1e-5)
    assert saved(model) == model_bytes(run)


def test_prepare_does_not_replace_its_input(tmp_path):
    (posts := tmp_path / "posts.txt").write_text("a b c\n")
    with pytest.raises(ValueError, match="would replace"):
        LDA().prepare(posts, posts)
    assert posts.read_text() == "a b c\n"


def test_a_run_of_mpirun_loads_and_a_prepared_corpus_trains_there(texts, truth, saved, tmp_path):
    _, run, mixes = truth
    assert saved(load(run)) == model_bytes(run)
    assert np.allclose(load(str(run)).transform(texts), mixes, rtol=1e-3, atol=1e-5)
    LDA().prepare(pd.Series(texts, index=range(100, 100 + len(texts))), tmp_path / "posts.corpus")
    assert model_bytes(train(tmp_path / "posts.corpus", tmp_path / "run", ranks=3, **FLAGS)) == model_bytes(run)
    assert programs.json_lines(programs.adlda("infer", run, tmp_path / "posts.corpus").stdout)[0]["id"] == "100"


#: A parameter, its value, and its flags. A list there stands for a file of those lines.
OPTIONS = [
    ("doc_topic_prior", 0.3, {"alpha": 0.3}),
    ("topic_word_prior", 0.2, {"beta": 0.2}),
    ("learn_words", False, {"learn_words": "off"}),
    ("single_characters", "keep", {"single_characters": "keep"}),
    ("keep_function_words", True, {"keep_function_words": True}),
    ("dictionary", ["足球比赛", "銀行利率"], {"dictionary": ["足球比赛", "銀行利率"]}),
    ("stopwords", {"咖啡", "電腦"}, {"stopwords": ["咖啡", "電腦"]}),
    ("seeds", {"体育": ["足球", "冠军"], "钱": "银行 股票"}, {"seeds": ["体育: 足球 冠军", "钱: 银行 股票"]}),
    ("min_docs", 30, {"min_docs": 30}),
    ("max_share", np.float64(0.7), {"max_share": 0.7}),
    ("distinct", np.True_, {"distinct": True}),
    ("weighting", "binary", {"weighting": "binary"}),
    ("group_by", "user", {"group_by": "user"}),
]
ALGORITHMS = [
    ({}, {}),
    ({"algorithm": "mixture", "max_iter": 155}, {"algorithm": "mixture", "sweeps": 155}),
    ({"max_iter": None}, {"sweeps": None}),
    (
        {"learning_method": "online", "learning_decay": 0.7, "learning_offset": 9, "batch_size": 64},
        {"algorithm": "online-vb", "kappa": 0.7, "tau0": 9, "minibatch": 64},
    ),
]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("trial", range(8))
def test_any_parameters_give_the_bytes_of_their_flags(trial, saved, tmp_path):
    parameters, flags = (common | own for common, own in zip((PARAMETERS, FLAGS), ALGORITHMS[trial % 4], strict=True))
    # Two trials in a row share all the options between them.
    shuffled = random.Random(trial // 2).sample(OPTIONS, len(OPTIONS))
    for name, value, own in shuffled[trial % 2 :: 2]:
        if name != "seeds" or "kappa" not in flags:
            parameters[name] = value
            flags |= {
                flag: write(tmp_path / flag, given) if isinstance(given, list) else given for flag, given in own.items()
            }
    texts = [f"{post} 的 转发 http://t.cn/x" for post in chinese.posts(400, ["李兰娟"])] * 2 + [None]
    table = pd.DataFrame({"text": texts, "user": [row % 90 or None for row in range(len(texts))]})
    table.to_csv(tmp_path / "posts.csv")
    given = {flag: value for flag, value in flags.items() if value is not None}
    run = train(tmp_path / "posts.csv", tmp_path / "run", tokenizer="weibo", **given)
    assert saved(LDA(tokenizer="weibo", n_jobs=1 + trial % 3, **parameters).fit(table)) == model_bytes(run)


def test_a_row_does_not_depend_on_its_company(model, posts):
    whole = model.transform(posts)
    assert np.array_equal(model.transform(posts[7:9]), whole[7:9]) and model.transform([]).shape == (0, 6)


@pytest.mark.parametrize("algorithm", ["gibbs", "mixture", "batch-vb"])
def test_a_document_without_a_known_word_has_the_priors_shares_less_what_is_hidden(algorithm, posts):
    model = LDA(4, algorithm=algorithm).fit(posts[:300])
    prior = model.topics()["share"].to_numpy() if algorithm == "mixture" else model.doc_topic_prior_
    assert np.allclose(model.transform(["unseen", None, [], ""]), prior / prior.sum(), atol=1e-3)
    assert np.allclose(model.edit(hide=[0]).transform([None]), [0, *prior[1:] / prior[1:].sum()], atol=1e-3)


def test_an_iterator_is_read_on_the_callers_thread(model, posts):
    database = sqlite3.connect(":memory:")  # It refuses any other.
    rows = (database.execute("select ?", [post]).fetchone()[0] for post in posts)
    assert np.array_equal(model.transform(rows), model.transform(posts))
    database.close()


@pytest.mark.parametrize(
    ("documents", "error", "said"),
    [
        ("a b c", TypeError, "put one document in a list"),
        (None, TypeError, "X must be documents"),
        ({"text": ["a"]}, TypeError, "not dict"),
        (["a"] * 3000 + [object()], TypeError, "document 3000 of X is of type object"),
        ([b"a b"], TypeError, "of type bytes"),
        ([["a", None]], TypeError, "has a token of type NoneType"),
        ([[(0, 2), (3, 1)]], TypeError, "has a token of type tuple"),
        (pd.Series([1.5, 2]), TypeError, "of type float"),
        (["a", "b \ud83d"], ValueError, "document 1 of X has a lone surrogate"),
        (pd.DataFrame({"content": ["a"], "user": ["b"]}), ValueError, "text_column.*'content', 'user'"),
        (np.array("a"), ValueError, "scalar array"),
        (np.array([[1, -1]]), ValueError, "Negative values"),
        (scipy.sparse.csr_array([[1, np.inf]]), ValueError, "infinity"),
        (np.array([[1, 1e300]]), ValueError, "has the count 1e\\+300"),
        ([None, ""], ValueError, "nothing to train on.*`min_docs`"),
        (Path("absent.txt"), FileNotFoundError, "absent.txt"),
    ],
)
def test_what_is_no_documents_is_refused(documents, error, said):
    with pytest.raises(error, match=said):
        LDA(2).fit(documents)


def test_a_files_faults_name_arguments_and_not_flags(tmp_path):
    table = write(tmp_path / "posts.csv", ["content,user", "a --sweeps b,c"])
    with pytest.raises(ValueError, match="choose one with `text_column`, or by number with `no_header`") as raised:
        LDA().fit(table)
    assert "--" not in str(raised.value)
    assert LDA(text_column="content", max_iter=1).fit(table).vocabulary_ == ["--sweeps", "a", "b"]
    with pytest.raises(ValueError, match="lacks every seed of the category 'x': '--sweeps', '5'"):
        LDA(seeds={"x": ["--sweeps 5"]}).fit(["a b"])


@pytest.mark.filterwarnings("ignore:.*copy an earlier one")
def test_parquet_parts_are_read_as_their_table_is(tmp_path):
    texts = ["goal match team", "bank rate stock", None, "match goal"] * 20
    for part in range(2):
        table = pd.DataFrame({"likes": 1, "Text": texts[part * 40 : part * 40 + 40]})
        table.to_parquet(tmp_path / f"part-{part}.parquet")
    (tmp_path / "_SUCCESS").touch()
    model = LDA(2, max_iter=5).fit(tmp_path)
    assert np.array_equal(model.components_, LDA(2, max_iter=5).fit(texts).components_)
    assert model.recommend(["bank"], tmp_path / "part-0.parquet", top=1)["id"].tolist() == ["2"]
