import itertools
import math
import statistics

import pytest
from programs import adlda, as_json, top_words, write


def plain_scores(words, documents):
    def share(*wanted):
        return sum(all(word in document for word in wanted) for document in documents) / len(documents)

    pmi, npmi, umass = [], [], []
    for first, second in itertools.combinations(words, 2):
        a, b = (max(share(word), 1 / len(documents)) for word in (first, second))
        joint = share(first, second) + 1e-12
        pmi.append(min(math.log(joint / (a * b)), math.inf if share(first, second) else 0))
        npmi.append(pmi[-1] / -math.log(joint))
        umass.append(math.log(joint / a))
    return {
        "pmi": statistics.mean(pmi),
        "pmi_median": statistics.median(pmi),
        "npmi": statistics.mean(npmi),
        "umass": statistics.mean(umass),
    }


def check_scores(result, topics, text):
    documents = [set(line.split()) for line in text.read_text().splitlines()]
    expected = [plain_scores(words, documents) for words in topics]
    for key in expected[0]:
        assert [topic[key] for topic in result["topics"]] == pytest.approx([scores[key] for scores in expected])
        assert result[key] == pytest.approx(statistics.mean(scores[key] for scores in expected))
    assert result["diversity"] == len(set(itertools.chain(*topics))) / sum(map(len, topics))
    assert result["weakest"][0] == min(range(len(topics)), key=lambda topic: expected[topic]["npmi"])


def test_coherence_agrees_with_a_plain_computation(run, corpus, held_out):
    check_scores(as_json("eval", run, held_out), top_words(run), held_out)
    check_scores(as_json("eval", run, corpus, words=4, ranks=3), top_words(run, 4), corpus)
    assert as_json("eval", run, held_out, ranks=3) == as_json("eval", run, held_out, threads=1)


def test_another_tools_topics_are_scored_even_with_words_that_the_text_lacks(held_out, tmp_path):
    topics = [["t0w0", "t0w1", "absent", "t1w0"], ["absent", "missing"], ["t0w0", "t2w29", "t3w29"]]
    check_scores(
        as_json("eval", held_out, topic_words=write(tmp_path / "topics", map(" ".join, topics))), topics, held_out
    )


def test_perplexity_completes_documents(tmp_path):
    """Each word has one topic, so the fitted mix is known without any sampling."""
    cells = write(tmp_path / "counts", ["a\t0\t3", "b\t1\t6", "c\t0\t1", "d\t1\t2"])
    adlda("import", cells, from_="counts", alpha=0.5, beta=1e-9, out=tmp_path / "model")
    text = write(tmp_path / "text", ["d c unknown a a b", "b", ""])  # a a b c d: a, b and d fit; a and c are scored.
    mix = (1 + 0.5) / (3 + 1)
    assert as_json("eval", tmp_path / "model", text)["perplexity"] == pytest.approx(
        (mix * 0.75 * mix * 0.25) ** -0.5, rel=1e-5
    )


def test_a_pair_in_every_document_has_an_npmi_of_1(tmp_path):
    scores = as_json(
        "eval", write(tmp_path / "text", ["a b", "b a c"]), topic_words=write(tmp_path / "topics", ["a b"])
    )
    assert scores["npmi"] == 1 and scores["pmi"] == pytest.approx(0, abs=1e-9)
