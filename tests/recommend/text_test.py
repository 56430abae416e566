import json
import random
import subprocess
from collections import Counter, defaultdict

import numpy as np
import planted
import pytest
from brute_force import TextScore
from programs import adlda, as_json, command, json_lines, next_line, refusal, top_words, write
from sklearn.metrics import ndcg_score


def table(path, rows, header="id,text"):
    return write(path, [header, *(",".join(map(str, row)) for row in rows)])


def lists(model, queries, candidates, **flags):
    done = adlda("recommend", model, for_=queries, from_=candidates, **flags)
    return {row["id"]: row["matches"] for row in json_lines(done.stdout)}


def ids(matches):
    return [match["id"] for match in matches]


@pytest.fixture(scope="module")
def texts():
    """More than a block, with words that the model lacks, a story with many near-copies, and exact copies."""
    generator = random.Random(1)
    posts = [f"{post} new{generator.randrange(300)}" for post in planted.posts(8500, seed=11, length=(4, 12))]
    posts += [f"t0w20 t0w21 t0w22 t0w23 t0w24 t0w25 story t1w{n % 30}" for n in range(200)] + posts[:50] * 3
    generator.shuffle(posts)
    return posts


@pytest.fixture(scope="module")
def candidates(texts, tmp_path_factory):
    return write(tmp_path_factory.mktemp("candidates") / "posts.txt", texts)


@pytest.fixture(scope="module")
def history(texts, tmp_path_factory):
    generator = random.Random(2)
    rows = [(f"u{user}", post) for user in range(12) for post in generator.sample(texts, [1, 3, 9][user % 3])]
    rows.append(("fan", "t0w20 t0w21 t0w22 story"))
    generator.shuffle(rows)
    return rows, table(tmp_path_factory.mktemp("history") / "history.csv", rows, "user,text")


@pytest.mark.parametrize(
    "weight, repeats, top", [(0.15, "drop", 10), (0, "drop", 3), (0.6, "keep", 40), (1, "keep", 1)]
)
def test_the_lists_are_those_of_a_brute_force_search(
    weight, repeats, top, run, corpus, texts, candidates, history, tmp_path
):
    rows, path = history
    found = lists(run, path, candidates, group_for_by="user", top=top, topic_weight=weight, repeats=repeats)
    brute, posts = TextScore(run, corpus, texts, tmp_path), defaultdict(list)
    for user, text in rows:
        posts[user].append(text)
    assert list(found) == list(posts)
    for user, matches in found.items():
        expected = brute.top(posts[user], top, weight, repeats == "drop")
        assert [match["score"] for match in matches] == pytest.approx(expected, abs=1e-4)
        own_words = {word for name, text in rows if name == user for word in text.split()}
        assert all(set(match["words"]) <= own_words & set(texts[int(match["id"]) - 1].split()) for match in matches)


def test_the_output_is_the_same_on_any_ranks_and_threads(run, candidates, history):
    for flags in ({}, {"group_for_by": "user"}):
        alone = lists(run, history[1], candidates, threads=1, **flags)
        assert alone == lists(run, history[1], candidates, threads=2, ranks=3, **flags)


def test_a_pipe_is_answered_line_by_line(run, candidates):
    line = command("recommend", run, for_="-", from_=candidates, excerpt=5)
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as service:
        for word in ("story", "new7"):
            print(word, file=service.stdin, flush=True)
            best = json.loads(next_line(service.stdout))["matches"][0]
            assert best["words"] == [word] and len(best["text"]) == len("t0w20...")


def test_a_lesser_interest_gets_its_places(run, texts, candidates, tmp_path):
    posts = planted.posts(14, [1], seed=4) + planted.posts(6, [4], seed=5)
    path = table(tmp_path / "user.csv", [("u", post) for post in posts], "user,text")
    matches = lists(run, path, candidates, group_for_by="user")["u"]
    themes = Counter(
        Counter(word[1] for word in texts[int(id) - 1].split()).most_common(1)[0][0] for id in ids(matches)
    )
    assert themes["4"] >= 2 and themes["1"] >= 5


def test_one_story_with_other_comments_is_listed_once(run, tmp_path):
    rows = [(n, f"japan bans mask resale soon t0w1 c{n} d{n} e{n}") for n in range(5)] + [("other", "mask t0w2")]
    query, posts = write(tmp_path / "query.txt", ["mask t0w1"]), table(tmp_path / "posts.csv", rows)
    assert len(lists(run, query, posts)["1"]) == 2 and len(lists(run, query, posts, repeats="keep")["1"]) == 6


def test_a_half_life_favours_recent_candidates_and_recent_posts(run, tmp_path):
    rows = [
        ("old", "2020-02-01", "t0w1 t0w2"),
        ("new", "2020-02-05", "t0w1 t0w2"),
        ("other", "2020-02-05", "t1w1 t1w2"),
    ]
    dated, flags = table(tmp_path / "dated.csv", rows, "id,date,text"), {"half_life": 2, "time_column": "date"}
    advert = write(tmp_path / "advert.txt", ["t0w1"])
    new, old = lists(run, advert, dated, repeats="keep", top=2, **flags)["1"]
    assert (new["id"], old["id"]) == ("new", "old") and old["score"] == pytest.approx(new["score"] / 4, rel=1e-4)

    posts = [("u", "2020-01-01", "t0w1 t0w2")] * 3 + [("u", "2020-02-01", "t1w1 t1w2")]
    user = table(tmp_path / "user.csv", posts, "user,date,text")
    undated = table(tmp_path / "undated.csv", [("before", "t0w1 t0w2"), ("now", "t1w1 t1w2")])
    assert ids(lists(run, user, undated, group_for_by="user")["u"])[0] == "before"
    assert ids(lists(run, user, undated, group_for_by="user", **flags)["u"])[0] == "now"
    assert "have the column" in refusal("recommend", run, for_=advert, from_=undated, **flags)


def test_nobody_is_offered_themselves_or_what_they_have_seen(run, tmp_path):
    rows = [(f"p{n}", "abc"[n % 3], f"t0w0 t0w{n + 1}") for n in range(6)]
    posts = table(tmp_path / "posts.csv", rows, "id,user,text")
    copy = table(tmp_path / "copy.csv", rows, "id,user,text")
    assert sorted(ids(lists(run, posts, posts)["p0"])) == ["p1", "p2", "p3", "p4", "p5"]
    assert sorted(ids(lists(run, posts, copy, group_for_by="user", group_from_by="user")["a"])) == ["b", "c"]
    seen = write(tmp_path / "seen.tsv", ["a\tp1"])
    assert sorted(ids(lists(run, posts, posts, group_for_by="user", exclude=seen)["a"])) == ["p2", "p4", "p5"]


def test_a_hidden_topic_counts_for_nothing(run, tmp_path):
    topic = [words[0] for words in top_words(run)].index("t3w0")
    adlda("edit", run, hide=topic, out=tmp_path / "edited")
    query = write(tmp_path / "query.txt", ["t3w1 t3w2 t3w3 t3w4 t2w1"])
    posts = table(tmp_path / "posts.csv", [("spam", "t3w1 t3w2 t3w3 t3w4"), ("post", "t2w1 t2w2 t2w3")])
    assert ids(lists(run, query, posts)["1"])[0] == "spam"
    matches = lists(tmp_path / "edited", query, posts)["1"]
    assert ids(matches)[0] == "post" and all(topic not in match["topics"] for match in matches)
    assert all(match["score"] < 0.01 for match in matches[1:])


def test_truth_gives_the_measures_of_the_lists_themselves(run, candidates, history, tmp_path):
    flags, generator = {"group_for_by": "user", "top": 5}, random.Random(3)
    wide = lists(run, history[1], candidates, group_for_by="user", top=15)
    truth = {user: generator.sample(ids(matches), generator.randint(1, 8)) for user, matches in wide.items()}
    pairs = [f"{user}\t{item}" for user, items in truth.items() for item in items]
    path = write(tmp_path / "truth.tsv", [*pairs, "nobody\t1", "u0\tgone", "u1\tlost"])
    found = as_json("recommend", run, for_=history[1], from_=candidates, truth=path, ranks=2, **flags)
    for name, weight in [("words", 0), ("topics", 1), ("blend", 0.15)]:
        recalls, gains = [], []
        for user, matches in lists(run, history[1], candidates, topic_weight=weight, **flags).items():
            ranked = list(dict.fromkeys(ids(matches) + truth[user]))
            relevant = [item in truth[user] for item in ranked]
            recalls.append(sum(relevant[:5]) / min(5, len(truth[user])))
            gains.append(ndcg_score([relevant], [-np.arange(len(ranked))], k=5))
        assert (found[name]["recall"], found[name]["ndcg"]) == pytest.approx((np.mean(recalls), np.mean(gains)))
    assert found["best"]["recall"] == max(row["recall"] for row in found["by_weight"]) > 0
    done = adlda("recommend", run, for_=history[1], from_=candidates, truth=path, **flags)
    assert "2 ids of" in done.stderr and "1 id of" in done.stderr and f"{found['blend']['recall']:.4f}" in done.stdout


def test_odd_input_gets_a_row_or_a_message(run, tmp_path):
    queries = table(tmp_path / "for.csv", [("empty", ""), ("unknown", "zzz"), ("q", "t0w1"), ("q", "t0w2")])
    posts = table(tmp_path / "from.csv", [("a", "t0w1 t0w5"), ("a", "t0w1 t0w9 t0w2"), ("b", "")])
    done = adlda("recommend", run, for_=queries, from_=posts)
    assert [ids(row["matches"]) for row in json_lines(done.stdout)] == [[], [], ["a"], ["a"]]
    assert "2 of the queries" in done.stderr and "1 candidate of" in done.stderr
    sides = {"for_": queries, "from_": posts}
    assert "needs a MODEL" in refusal("recommend", topic_weight=0.5, **sides)
    assert "each other" in refusal("recommend", run, half_life=3, **sides)
    assert "no pair" in refusal("recommend", run, truth=write(tmp_path / "truth", ["a,q"]), **sides)
    assert "no words" in refusal("recommend", run, for_=queries, from_=write(tmp_path / "none.txt", [""]))


def test_one_row_dated_far_ahead_changes_no_other_score(run, tmp_path):
    rows = [(f"p{n}", f"2020-02-{10 + n % 10}", post) for n, post in enumerate(planted.posts(200))]
    query, flags = write(tmp_path / "query.txt", ["t1w1 t1w2"]), {"half_life": 3, "time_column": "date"}
    found = {}
    for day in ("2020-02-19", "2021-02-15"):
        posts = table(tmp_path / "posts.csv", [*rows, ("typo", day, "t1w29 t2w0")], "id,date,text")
        found[day] = adlda("recommend", run, for_=query, from_=posts, **flags)
    right, mistyped = found.values()
    assert mistyped.stdout == right.stdout and "far ahead" in mistyped.stderr and not right.stderr
