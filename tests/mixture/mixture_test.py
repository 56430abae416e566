import json
import random

import planted
import pytest
from programs import adlda, as_json, counts, json_lines, metrics, model_bytes, refusal, top_words, train, write
from sklearn.metrics import normalized_mutual_info_score


def single_theme_posts(count, themes=range(6), seed=1):
    """Each has one theme, and words that all themes have."""
    generator = random.Random(seed)
    labels = generator.choices(list(themes), k=count)
    common = ["news", "today", "people"]
    return labels, [
        " ".join([*planted.posts(1, [label], length=(3, 8), seed=generator.random()), *generator.sample(common, 2)])
        for label in labels
    ]


LABELS, POSTS = single_theme_posts(1200)
# With as many topics as themes, a quarter of the seeds leave two themes in one topic.
SETTINGS = {"topics": 6, "shards": 3, "seed": 2}


@pytest.fixture(scope="module")
def posts(tmp_path_factory):
    return write(tmp_path_factory.mktemp("posts") / "posts.txt", [*POSTS, ""])


@pytest.fixture(scope="module")
def mixture(posts, tmp_path_factory):
    run = tmp_path_factory.mktemp("mixture") / "run"
    return train(posts, run, algorithm="mixture", **SETTINGS, doc_topics=run.parent / "mixes.jsonl")


def mixes(model, corpus, **flags):
    return json_lines(adlda("infer", model, corpus, **flags).stdout)


def test_posts_get_their_categories_and_topics_their_telling_words(mixture, posts):
    rows = mixes(mixture, posts, min_share=0)
    assert rows.pop()["topics"] == []
    assert normalized_mutual_info_score(LABELS, [row["topics"][0][0] for row in rows]) > 0.99
    assert all(row["topics"][0][1] > 0.95 for row in rows)
    assert all(sum(share for _, share in row["topics"]) == pytest.approx(1, abs=1e-5) for row in rows)
    assert sorted(map(planted.theme_of, top_words(mixture))) == list(range(6))
    for topic in as_json("topics", mixture, words=1000):
        probabilities = [word["probability"] for word in topic["words"]]
        assert probabilities == sorted(probabilities, reverse=True) and sum(probabilities) == pytest.approx(1)
    assert json_lines((mixture.parent / "mixes.jsonl").read_text()) == mixes(mixture, posts)


def test_a_word_counts_once_in_a_document(mixture):
    assert sum(counts(mixture).values()) == sum(len(set(post.split())) for post in POSTS)
    assert [line["sweep"] for line in metrics(mixture)] == list(range(1, 201))


def test_the_bytes_are_the_same_on_any_ranks_and_after_a_stop_in_either_stage(mixture, posts, tmp_path):
    run = tmp_path / "run"
    adlda("train", posts, out=run, algorithm="mixture", **SETTINGS, sweeps=40, ranks=2, threads=1)
    for sweeps, ranks, merge in [(150, 1, "auto"), (160, 3, "dense"), (200, 2, "sparse")]:
        train(posts, run, resume=True, sweeps=sweeps, ranks=ranks, merge=merge)
    assert model_bytes(run) == model_bytes(mixture)


@pytest.mark.parametrize("sweeps", [30, 151, 190])
def test_any_number_of_sweeps_gives_a_finished_mixture(mixture, posts, tmp_path, sweeps):
    run = train(posts, tmp_path, algorithm="mixture", **SETTINGS, sweeps=sweeps)
    assert len(metrics(run)) == sweeps
    assert sum(counts(run).values()) == sum(counts(mixture).values())  # LDA would count a word's repeats.
    rows = mixes(run, posts)[:-1]
    assert normalized_mutual_info_score(LABELS, [row["topics"][0][0] for row in rows]) > 0.99


def test_a_run_that_ends_before_the_cold_sweeps_still_makes_them(tmp_path):
    vague = write(tmp_path / "vague.txt", planted.posts(600, length=(2, 4)))
    short, full = (train(vague, tmp_path / str(n), algorithm="mixture", topics=9, sweeps=n) for n in (185, 200))
    assert model_bytes(short) == model_bytes(full)


def test_an_update_keeps_the_numbers_and_adds_a_new_thing(mixture, tmp_path):
    day = write(tmp_path / "day.txt", single_theme_posts(900, range(7), seed=2)[1])
    updated = train(day, tmp_path / "run", from_=mixture, new_topics=2)
    before = list(map(planted.theme_of, top_words(mixture)))
    assert list(map(planted.theme_of, top_words(updated))) == [*before, 6]


def test_eval_and_the_report_take_a_mixture(mixture, posts, tmp_path):
    scores = as_json("eval", mixture, posts)
    assert scores["npmi"] > 0.1 and scores["diversity"] == 1 and scores["perplexity"] < 60
    adlda("report", mixture, posts, out=tmp_path / "page.html")
    assert json.dumps(top_words(mixture)[0][0]) in (tmp_path / "page.html").read_text()
    assert "no effect on mixture" in refusal("train", posts, out=tmp_path / "r", algorithm="mixture", topics=2, kappa=1)


@pytest.mark.parametrize("topics", [1, 300])
def test_one_topic_and_more_topics_than_documents(topics, tmp_path):
    corpus = write(tmp_path / "few.txt", POSTS[:20])
    rows = mixes(train(corpus, tmp_path / "run", algorithm="mixture", topics=topics), corpus, min_share=0)
    assert all(sum(share for _, share in row["topics"]) == pytest.approx(1, abs=1e-4) for row in rows)


def test_lda_hands_over_when_it_has_converged_however_the_run_is_divided(tmp_path):
    corpus = write(tmp_path / "posts.plda", planted.counted_posts(70_000, 8))
    flags = {"algorithm": "mixture", "topics": 8, "shards": 2}
    whole = train(corpus, tmp_path / "whole", **flags)
    last = metrics(whole)[-1]["sweep"]
    assert last % 10 == 0 and 70 <= last < 200
    assert len({planted.theme_of(words) for words in top_words(whole)}) >= 7
    # It stops before LDA has converged, just as it has, in the mixture's own sweeps, and at their end.
    for sweeps in (last - 55, last - 50, last - 25, last):
        parts = train(corpus, tmp_path / "parts", resume=True, sweeps=sweeps, **flags)
    assert model_bytes(parts) == model_bytes(whole)
    assert metrics(train(corpus, whole, resume=True, sweeps=last + 3, **flags))[-1]["sweep"] == last + 3
