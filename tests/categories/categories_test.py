"""Categories from labels and seeds, on posts whose themes are known."""

import csv
import re
from collections import Counter

import numpy as np
import planted
import pytest
from programs import DATA, adlda, as_json, json_lines, model_bytes, refusal, top_words, train, write
from themes import EIGHT, NAMES, UNSEEN, accuracy, table, tags, themed


@pytest.fixture(scope="module")
def posts(tmp_path_factory):
    return table(tmp_path_factory.mktemp("labelled") / "posts.tsv", themed(EIGHT, seed=1), each=8)


@pytest.fixture(scope="module")
def tagger(posts):
    return train(posts, posts.parent / "run", label_column="tag", sweeps=60, shards=2)


def test_a_few_labels_tag_their_themes_and_the_other_themes_get_none(tagger):
    assert accuracy(tagger, UNSEEN) > 0.9
    unknown, empty = tags(tagger, ["never seen", ""])
    assert unknown["category"] is None and empty["category"] is None


def test_seeds_alone_leave_other_themes_out_and_are_cautious(posts, tmp_path):
    seeds = write(tmp_path / "seeds.txt", [f"{name}: t{theme}w0 t{theme}w1" for theme, name in NAMES.items()])
    run = train(posts, tmp_path / "run", seeds=seeds, sweeps=60)
    assert accuracy(run, UNSEEN) > 0.85
    assert max(tag["confidence"] for tag in tags(run, [post for _, post in UNSEEN])) <= 0.75


def test_a_seeded_category_that_the_corpus_hardly_has_is_warned_of_and_takes_no_theme(tmp_path):
    corpus = table(tmp_path / "posts.tsv", themed(EIGHT, seed=1) + themed({9: 3}, seed=1), each=0)
    seeds = write(tmp_path / "seeds.txt", ["cars: t0w0 t0w1", "rare: t9w0 t9w1 t9w2 t9w3"])
    said = adlda("train", corpus, out=tmp_path / "run", seeds=seeds, sweeps=60).stderr
    assert re.search("little of the category .rare", said)
    assert sum(tag["category"] == "rare" for tag in tags(tmp_path / "run", [post for _, post in UNSEEN])) < 5


def test_the_confidence_is_about_the_share_that_is_right(tmp_path):
    names, sizes = {theme: f"c{theme}" for theme in range(5)}, dict.fromkeys(range(5), 400)
    corpus = table(tmp_path / "posts.tsv", themed(sizes, seed=1, noise=0.6), 60, names)
    run = train(corpus, tmp_path / "run", label_column="tag", exhaustive=True, sweeps=10)
    rows = themed(sizes, seed=2, noise=0.6)
    found = tags(run, [post for _, post in rows])
    right = np.array([tag["category"] == names[theme] for tag, (theme, _) in zip(found, rows, strict=True)])
    confidence = np.array([tag["confidence"] for tag in found])
    assert 0.5 < right.mean() < 0.9
    for band in np.array_split(np.argsort(confidence), 3):
        assert abs(confidence[band].mean() - right[band].mean()) < 0.1


def test_categories_may_differ_a_hundredfold_with_as_many_labels_each(tmp_path):
    sizes = {0: 3000, 1: 300, 2: 30}
    corpus = table(tmp_path / "posts.tsv", themed(sizes, seed=1), each=10)
    run = train(corpus, tmp_path / "run", label_column="tag", exhaustive=True, sweeps=10)
    scores = as_json("eval", run, table(tmp_path / "test.tsv", themed(sizes, seed=2)), label_column="tag")
    assert scores["accuracy"] > 0.95 and scores["macro_f1"] > 0.8


def test_eval_agrees_with_scikit_learn(tagger, tmp_path):
    from sklearn.metrics import accuracy_score, precision_recall_fscore_support

    rows = themed(dict.fromkeys(range(5), 80), seed=3, noise=0.6)
    test = table(tmp_path / "test.tsv", rows, names=NAMES | {3: "other", 4: "other"})
    scores = as_json("eval", tagger, test, label_column="tag")
    truths = [NAMES.get(theme, "") for theme, _ in rows]
    found = [tag["category"] or "" for tag in tags(tagger, [post for _, post in rows])]
    names = [row["category"] for row in scores["categories"]]
    precision, recall, f1, _ = precision_recall_fscore_support(truths, found, labels=names)
    assert scores["accuracy"] == pytest.approx(accuracy_score(truths, found)) and scores["accuracy"] < 1
    assert scores["macro_f1"] == pytest.approx(f1.mean())
    assert [row["precision"] for row in scores["categories"]] == pytest.approx(precision)
    assert [row["recall"] for row in scores["categories"]] == pytest.approx(recall)
    worst = Counter(pair for pair in zip(truths, found, strict=True) if pair[0] != pair[1]).most_common(1)[0]
    assert scores["confusions"][0]["documents"] == worst[1]
    micro = precision_recall_fscore_support(truths, found, labels=names, average="micro")[:3]
    assert (scores["precision"], scores["recall"], scores["f1"]) == pytest.approx(micro)
    assert scores["accuracy_of_always_none"] == truths.count("") / len(truths)
    done = adlda("eval", tagger, test, label_column="tag")
    assert done.stdout.startswith(f"F1        {micro[2]:.3f}") and "no category 'other'" in done.stderr
    assert "warning" not in adlda("eval", tagger, test, label_column="tag", none_label="other").stderr
    assert "no category 'other'" in refusal("eval", tagger, test, label_column="tag", none_label="none")
    assert "no category 'x'" in refusal("eval", tagger, table(test, rows, names={0: "x"}), label_column="tag")


def test_ranks_threads_and_a_resume_give_the_same_bytes(tagger, posts, tmp_path):
    run = train(posts, tmp_path / "run", label_column="tag", sweeps=20, shards=2, ranks=2)
    done = adlda("train", posts, out=run, resume=True, sweeps=60, threads=1)
    assert model_bytes(run) == model_bytes(tagger)
    assert re.search(r"^ +8 +[\d.]+ +[\d.]+% +cars: t0w", done.stdout, re.MULTILINE)


def test_an_update_keeps_the_categories_and_can_add_one(tagger, tmp_path):
    day = themed(EIGHT, seed=4)
    plain = train(table(tmp_path / "plain.tsv", day, each=0), tmp_path / "plain", from_=tagger, sweeps=20)
    assert accuracy(plain, UNSEEN) > 0.9
    more = table(tmp_path / "more.tsv", day, each=8, names={5: "fifth"})
    grown = train(more, tmp_path / "grown", from_=tagger, label_column="tag", sweeps=20)
    assert accuracy(grown, UNSEEN, NAMES | {5: "fifth"}) > 0.9


def test_fasttexts_marks_are_labels_and_no_words(tmp_path):
    rows = themed(dict.fromkeys(range(3), 100), seed=1)
    marked = write(tmp_path / "posts.txt", [f"__label__c{theme} {post}" for theme, post in rows])
    run = train(marked, tmp_path / "run", sweeps=10)
    assert not [word for words in top_words(run, 200) for word in words if "label" in word]
    assert accuracy(run, themed(dict.fromkeys(range(3), 50), seed=2), {0: "c0", 1: "c1", 2: "c2"}) > 0.95


def test_marks_count_however_late_and_never_stop_a_run_for_topics(tmp_path):
    rows = themed(dict.fromkeys(range(2), 30), seed=1)
    marked = [f"__label__c{theme} {post}" for theme, post in rows]
    late = write(tmp_path / "late.txt", [f"t5w1 t5w2 {'w' * 200}{at}" for at in range(6000)] + marked)
    run = train(late, tmp_path / "late", sweeps=5, topics=4)
    assert model_bytes(train(late, run, resume=True, sweeps=10)) == model_bytes(
        train(late, tmp_path / "whole", sweeps=10, topics=4)
    )
    scores = as_json("eval", run, late)
    assert scores["f1"] > 0.9 and scores["documents"] == 60 and "npmi" in scores
    rare = write(tmp_path / "rare.txt", [*marked, "__label__lone t0w0"])
    assert "no categories are learned" in adlda("train", rare, out=tmp_path / "rare", sweeps=5).stderr
    assert "has only 1" in refusal("train", rare, out=tmp_path / "asked", exhaustive=True)


def test_a_hidden_category_is_neither_recommended_nor_followed(tagger, tmp_path):
    hidden = tmp_path / "hidden.adlda"
    adlda("edit", tagger, hide_category="cars", out=hidden)
    lines = ["id,date,text", *(f"p{at},2020-02-12,{post}" for at, (_, post) in enumerate(UNSEEN))]
    corpus, query = write(tmp_path / "posts.csv", lines), write(tmp_path / "query.txt", ["t0w0 t0w1 t0w2"])
    cars = {tag["id"] for tag in json_lines(adlda("infer", hidden, corpus).stdout) if tag["category"] == "cars"}
    for model, has_cars in ((tagger, True), (hidden, False)):
        matches = json_lines(adlda("recommend", model, for_=query, from_=corpus).stdout)[0]["matches"]
        assert bool(cars & {match["id"] for match in matches}) == has_cars
        followed = as_json("trends", model, corpus, time_column="date")["documents"]
        assert followed == [len(UNSEEN) - (0 if has_cars else len(cars))]
    assert "no category" in refusal("edit", tagger, hide_category="car", out=tmp_path / "other.adlda")


def test_a_category_in_a_spreadsheet_stays_text(tmp_path):
    corpus = table(tmp_path / "posts.tsv", themed({0: 30, 1: 30}, seed=1), names={0: "=1+1", 1: 'a,"b'})
    run = train(corpus, tmp_path / "run", label_column="tag", sweeps=5, quoting="none")
    adlda("infer", run, corpus, out=tmp_path / "tags.csv", quoting="none")
    with (tmp_path / "tags.csv").open(encoding="utf-8-sig") as file:
        assert {row["category"] for row in csv.DictReader(file)} == {"'=1+1", 'a,"b'}


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["Cars"] * 5 + ["cars"] * 5, "differ only in case or spaces"),
        (["a b"] * 5 + ["ab"] * 5, "differ only in case or spaces"),
        (["cars"] * 5 + ["lone"], "lone.* has only 1"),
        ([""] * 5, "no row has a label"),
        ([f"c{number}" for number in range(600)], "more than 500 categories"),
    ],
)
def test_bad_labels_are_refused_before_training(tmp_path, labels, cause):
    rows = map("\t".join, zip(planted.posts(len(labels)), labels, strict=True))
    corpus = write(tmp_path / "posts.tsv", ["text\ttag", *rows])
    assert re.search(cause, refusal("train", corpus, out=tmp_path / "run", label_column="tag"))


@pytest.mark.parametrize("section", ["categories", "tagger"])
def test_a_stored_tagger_tags_as_it_did_also_once_it_is_saved_again(section, tmp_path):
    stored = DATA / "sections" / section
    adlda("edit", stored / "model.adlda", out=tmp_path / "again.adlda")
    for model in (stored / "model.adlda", tmp_path / "again.adlda"):
        rows = json_lines(adlda("infer", model, stored / "posts.tsv", method="gibbs").stdout)
        for row, old in zip(rows, json_lines((stored / "tags.jsonl").read_text()), strict=True):
            assert row.items() >= old.items()


@pytest.mark.parametrize("section", ["categories", "tagger"])
def test_a_stored_tagger_counts_its_posts_once_when_they_come_again(section, tmp_path):
    stored, counts = DATA / "sections" / section, []
    for name, more in (("fresh", {}), ("updated", {"from_": stored / "model.adlda"})):
        said = adlda("train", stored / "posts.tsv", out=tmp_path / name, label_column="tag", sweeps=5, **more).stdout
        counts.append(re.findall(r"^ +(\d+) .* (?:cars|母婴):", said, re.MULTILINE))
    assert counts[0] == counts[1] and len(counts[0]) == 2


@pytest.mark.parametrize("section", ["categories", "tagger"])
def test_a_stored_run_with_labels_resumes_to_its_categories(section, tmp_path):
    stored, run = DATA / "sections" / section, tmp_path / "run"
    (run / "checkpoints").mkdir(parents=True)
    for checkpoint in stored.glob("*.checkpoint"):
        (run / "checkpoints" / checkpoint.name).write_bytes(checkpoint.read_bytes())
    train(stored / "posts.tsv", run, resume=True)
    assert [tag["category"] for tag in tags(run, ["t0w0 t0w1", "t1w0 t1w1"])] == ["cars", "母婴"]
