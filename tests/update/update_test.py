"""The daily update, and diff."""

import json
import random
import shutil
from collections import Counter

import planted
import pytest
from programs import (
    DATA,
    adlda,
    as_json,
    checkpoints,
    counts,
    json_lines,
    model_bytes,
    refusal,
    sweeps_logged,
    top_words,
    train,
    wait_until,
    write,
)

ALGORITHMS = ["gibbs", "batch-vb", "online-vb"]


def day(tmp_path, number, themes=range(6), count=300, event=0):
    """Each day has words that never come again. The event's posts are of theme 9 alone."""
    lines = [
        f"{line} once{number}x{index}" for index, line in enumerate(planted.posts(count, themes, seed=100 + number))
    ]
    lines += planted.posts(event, [9], seed=number)
    random.Random(number).shuffle(lines)
    return write(tmp_path / f"day{number}.txt", lines)


def themes(model):
    return [planted.theme_of(words) for words in top_words(model)]


def statuses(old, new):
    return {row["topic"]: row["status"] for row in as_json("diff", old, new) if row["status"] != "same"}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """A model with one topic for each of six themes."""
    folder = tmp_path_factory.mktemp("first")
    cells = [f"t{theme}w{rank}\t{theme}\t{round(1000 / (rank + 2))}" for theme in range(6) for rank in range(30)]
    adlda("import", write(folder / "counts", cells), from_="counts", alpha=0.1, beta=0.01, out=folder / "model")
    return folder / "model"


@pytest.mark.parametrize(("algorithm", "flags"), [("gibbs", {}), ("online-vb", {}), ("batch-vb", {"keep": 0.5})])
def test_a_month_of_updates_keeps_all_topics_and_a_steady_size(first, tmp_path, algorithm, flags):
    model, sizes = first, {}
    for number in range(1, 31):
        text = day(
            tmp_path, number, range(1, 6), count=5 if number in (3, 4, 5) and not flags else 300
        )  # Nobody posts on theme 0.
        model = train(text, tmp_path / str(number), from_=model, algorithm=algorithm, sweeps=10, threads=1, **flags)
        sizes[number] = len(model_bytes(model))
    assert themes(model) == list(range(6))
    assert sizes[30] <= 1.1 * sizes[15]
    assert statuses(first, model) == {0: "faded"} and not statuses(tmp_path / "29", model)
    assert not any(word.startswith("once10x") for word, _ in counts(model))
    back = json_lines(adlda("infer", model, "-", stdin=planted.posts(1, [0], length=(9, 9))[0]).stdout)
    assert back[0]["topics"][0][0] == 0


def test_keep_0_leaves_only_the_new_words(first, tmp_path):
    text = day(tmp_path, 1, range(2))
    new = train(text, tmp_path / "new", from_=first, keep=0, sweeps=5)
    adlda("export", new, to="npy", out=tmp_path / "topics.npy")
    assert set(next(tmp_path.glob("*.words.txt")).read_text().split()) == set(text.read_text().split())


def test_a_small_day_does_not_halve_the_model(first, tmp_path):
    new = train(day(tmp_path, 1, count=10), tmp_path / "new", from_=first, sweeps=5)
    assert sum(counts(new).values()) == pytest.approx(sum(counts(first).values()), rel=0.01)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_an_event_gets_a_new_number_and_a_quiet_day_none(first, tmp_path, algorithm):
    flags = {"algorithm": algorithm, "new_topics": 4, "sweeps": 10, "shards": 3}
    quiet = train(day(tmp_path, 1), tmp_path / "quiet", from_=first, **flags)
    assert themes(quiet) == list(range(6)) and not statuses(first, quiet)

    text = day(tmp_path, 2, event=30)
    done = adlda("train", text, out=tmp_path / "new", from_=quiet, doc_topics=tmp_path / "mixes", **flags)
    assert themes(tmp_path / "new") == [*range(6), 9] and statuses(quiet, tmp_path / "new") == {6: "new"}
    assert "1 new, 0 changed, 0 faded, 6 same" in done.stdout
    assert Counter(row["topics"][0][0] for row in json_lines((tmp_path / "mixes").read_text()))[6] >= 30
    assert "older model first" in refusal("diff", tmp_path / "new", quiet)

    train(text, tmp_path / "resumed", from_=quiet, ranks=3, **flags | {"sweeps": 4})
    train(text, tmp_path / "resumed", from_=quiet, ranks=2, resume=True, sweeps=10)
    assert model_bytes(tmp_path / "resumed") == model_bytes(tmp_path / "new")


def test_a_killed_update_resumes_to_the_same_bytes(first, tmp_path, start):
    text, flags = day(tmp_path, 2, event=30), {"from_": first, "new_topics": 2, "shards": 2, "threads": 1}
    job = start("train", text, out=tmp_path / "killed", sweeps=10**8, checkpoint_every=5, **flags)
    wait_until(lambda: checkpoints(tmp_path / "killed"))
    job.kill()
    job.wait()
    sweeps = sweeps_logged(tmp_path / "killed") + 5
    train(text, tmp_path / "killed", resume=True, sweeps=sweeps, **flags)
    assert model_bytes(tmp_path / "killed") == model_bytes(train(text, tmp_path / "whole", sweeps=sweeps, **flags))


def test_by_default_an_event_gets_a_topic_and_the_log_says_only_that(first, tmp_path):
    done = adlda("train", day(tmp_path, 1, event=600), out=tmp_path / "new", from_=first)
    assert themes(tmp_path / "new")[:7] == [0, 1, 2, 3, 4, 5, 9]
    assert sum("warning" not in line for line in done.stderr.splitlines()) == 1 and "PMI" not in done.stdout
    assert "t9w0" in done.stdout and "t0w0" not in done.stdout


def test_a_topic_whose_share_hardly_fell_has_not_faded(first, tmp_path):
    small = train(day(tmp_path, 1, range(5), count=60), tmp_path / "small", from_=first, sweeps=20)
    large = train(day(tmp_path, 2, range(5), count=900), tmp_path / "large", from_=first, sweeps=20)
    assert (statuses(first, small), statuses(first, large)) == ({}, {5: "faded"})


def test_a_topic_that_is_taken_over_is_warned_of(first, tmp_path):
    done = adlda("train", day(tmp_path, 1, event=600), out=tmp_path / "new", from_=first, new_topics=0, sweeps=30)
    taken = [topic for topic, words in enumerate(top_words(tmp_path / "new")) if words[0].startswith("t9")]
    assert taken and len(top_words(tmp_path / "new")) == 6
    for topic in taken:
        assert f"topic {topic} has changed its meaning, from `t{topic}w0 " in done.stderr
        assert statuses(first, tmp_path / "new")[topic] == "changed"


def test_the_distance_is_hellingers(tmp_path):
    for name, cells in [("old", ["a\t0\t16", "b\t0\t9"]), ("new", ["c\t0\t9", "a\t0\t16"])]:
        adlda("import", write(tmp_path / "counts", cells), from_="counts", out=tmp_path / name)
    done = adlda("diff", tmp_path / "old", tmp_path / "new", json=True)
    assert json.loads(done.stdout)[0]["distance"] == pytest.approx((1 - 16 / 25) ** 0.5)


def test_recommend_warns_of_mixes_from_another_line(first, run, tmp_path):
    text = day(tmp_path, 1)
    updated = train(text, tmp_path / "new", from_=first, sweeps=2, doc_topics=tmp_path / "updated")
    train(text, tmp_path / "fresh", topics=3, sweeps=2, doc_topics=tmp_path / "trained")
    for name, model in [("first", first), ("again", updated), ("other", run), ("inferred", tmp_path / "fresh")]:
        adlda("infer", model, text, out=tmp_path / name)
    for queries, candidates in [("first", "again"), ("first", "updated"), ("trained", "inferred"), ("first", "other")]:
        said = adlda("recommend", for_=tmp_path / queries, from_=tmp_path / candidates).stderr
        assert ("unrelated models" in said) == (candidates == "other")


def test_the_first_releases_models_are_updated_and_its_updates_resumed(tmp_path):
    stored, old = DATA / "format-1/update", DATA / "format-1/weibo"
    new = train(old / "posts.txt", tmp_path / "new", from_=old / "run", new_topics=2, sweeps=5)
    assert not adlda("diff", old / "run", new).stderr
    run = train(
        old / "posts.txt", shutil.copytree(stored / "run", tmp_path / "run"), from_=old / "run", resume=True, sweeps=25
    )
    assert adlda("export", run, to="counts", out="-").stdout == (stored / "resumed.counts").read_text()


def test_a_share_above_one_and_the_same_text_twice_are_refused(run, tmp_path):
    lines = planted.posts(300, seed=7)
    day, shuffled = write(tmp_path / "day.txt", lines), write(tmp_path / "shuffled.txt", lines[::-1])
    assert "from 0 to 1" in refusal("train", day, from_=run, keep=50, out=tmp_path / "a")
    first = train(day, tmp_path / "first", from_=run, sweeps=5)
    assert "count twice" in refusal("train", shuffled, from_=first, out=tmp_path / "a", ranks=2)
    second = train(write(tmp_path / "other.txt", lines[1:]), tmp_path / "second", from_=first, sweeps=5)
    train(day, tmp_path / "third", from_=second, sweeps=5)


def test_two_updates_of_one_parent_are_told_apart(run, tmp_path):
    def update(name, parent, theme):
        day = write(tmp_path / f"{name}.txt", planted.posts(600, seed=theme) + planted.posts(150, [theme]))
        model = train(day, tmp_path / name, from_=parent, new_topics=1, sweeps=20)
        adlda("infer", model, day, out=tmp_path / f"{name}.jsonl")
        return model

    cats, dogs = update("cats", run, 7), update("dogs", run, 8)
    later = update("later", cats, 9)
    assert "topic 6 of their own" in refusal("recommend", for_=tmp_path / "later.jsonl", from_=tmp_path / "dogs.jsonl")
    assert not adlda("recommend", for_=tmp_path / "later.jsonl", from_=tmp_path / "cats.jsonl").stderr
    assert "two branches" in adlda("diff", dogs, later).stderr and not adlda("diff", cats, later).stderr
