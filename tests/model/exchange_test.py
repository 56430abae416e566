import json

import numpy as np
import pyLDAvis
import pytest
from programs import DATA, adlda, as_json, counts, json_lines, refusal, top_words, write

SAMPLES = DATA / "samples"


@pytest.mark.parametrize("name", ["plda_lda", "plda_mpi", "plda_edge", "ompi_lda", "ompi_mpi"])
def test_the_old_tools_models_go_in_and_out_without_loss(tmp_path, name):
    adlda("import", SAMPLES / f"{name}.model", from_="plda", out=tmp_path / "model")
    assert adlda("export", tmp_path / "model", to="plda", out="-").stdout == (SAMPLES / f"{name}.model").read_text()
    adlda("export", tmp_path / "model", to="counts", out=tmp_path / "counts")
    adlda("import", tmp_path / "counts", from_="counts", out=tmp_path / "again")
    assert counts(tmp_path / "again") == counts(tmp_path / "model")


@pytest.mark.parametrize("name", ["vw_train", "vw_passes"])
def test_so_do_vowpal_wabbits(tmp_path, name):
    adlda("import", SAMPLES / f"{name}.readable", from_="vw", out=tmp_path / "model")
    exported = adlda("export", tmp_path / "model", to="vw", out="-").stdout.split("\n")
    original = (SAMPLES / f"{name}.readable").read_text().split("\n")
    assert exported[:9] + exported[10:] == original[:9] + original[10:]  # All but the checksum.


def test_words_survive_the_hashing_with_a_vocabulary(run, tmp_path):
    adlda("export", run, to="vw", out=tmp_path / "readable")
    words = write(tmp_path / "words", {word for word, _ in counts(run)})
    adlda("import", tmp_path / "readable", from_="vw", vocabulary=words, out=tmp_path / "model")
    assert top_words(tmp_path / "model", 3) == top_words(run, 3)
    assert json_lines(adlda("infer", tmp_path / "model", "-", stdin="t0w0").stdout)[0]["known"] == 1


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("plda", "a\t1 2\nb\t1", ":2: the row has 1 counts"),
        ("plda", "a\t1 2\na\t1 2", ":2: 'a' has a second row"),
        ("counts", "a\t0\t-1", ":1: '-1' is not a count"),
        ("counts", "a\t70000\t1", ":1: '70000' is not a topic"),
        ("counts", "", "holds no model"),
        ("vw", "bits:2\n0 1 1\n1 1 1", "ends after 2 rows"),
    ],
)
def test_a_broken_model_is_refused(tmp_path, kind, text, expected):
    assert expected in refusal("import", write(tmp_path / "file", [text]), from_=kind, out=tmp_path / "model")


def test_numpy_loads_the_topics(run, tmp_path):
    adlda("export", run, to="npy", out=tmp_path / "topics.npy")
    matrix, words = np.load(tmp_path / "topics.npy"), (tmp_path / "topics.words.txt").read_text().split()
    assert matrix.shape == (6, len(words)) and matrix.sum(axis=1) == pytest.approx(1, rel=1e-5)
    for topic in as_json("topics", run):
        for entry in topic["words"]:
            assert matrix[topic["topic"], words.index(entry["word"])] == pytest.approx(entry["probability"], rel=1e-6)


@pytest.mark.parametrize("with_corpus", [False, True])
def test_pyldavis_prepares_the_export(run, held_out, tmp_path, with_corpus):
    adlda("export", run, *[held_out] * with_corpus, to="pyldavis", out=tmp_path / "a.json")
    prepared = pyLDAvis.prepare(**json.loads((tmp_path / "a.json").read_text()), n_jobs=1)
    assert list(prepared.sorted_terms(topic=1)["Term"][:3]) == top_words(run, 3)[0]


def test_pyldavis_renders_empty_topics_in_their_own_order(tmp_path):
    cells = write(tmp_path / "counts", [f"w{n}\t{n % 3 * 2}\t{(n + 1) * (n % 3 + 1)}" for n in range(40)])
    adlda("import", cells, from_="counts", topics=12, out=tmp_path / "model")
    exported = json.loads(adlda("export", tmp_path / "model", to="pyldavis", out="-").stdout)
    prepared = pyLDAvis.prepare(**exported, n_jobs=1)
    page = pyLDAvis.prepared_data_to_html(prepared)
    assert "NaN" not in page and list(prepared.topic_coordinates["topics"]) == list(range(1, 13))
    for topic in (0, 2, 4):
        assert list(prepared.sorted_terms(topic=topic + 1)["Term"][:3]) == top_words(tmp_path / "model", 3)[topic]
