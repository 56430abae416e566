"""The parts of the score from clicks, the learning of their weights, and what a list must not hold."""

import json
import random
import re
from collections import Counter

import planted
import pytest
from brute_force import ClickScores, TextScore
from programs import adlda, as_json, json_lines, refusal, write

START, HOUR, DAY = 1_600_000_000, 3600, 86_400


def table(path, header, rows):
    return write(path, [header, *(",".join(map(str, row)) for row in rows)])


def lists(*words, **flags):
    rows = json_lines(adlda("recommend", *words, **flags).stdout)
    return {row["id"]: {match["id"]: match["score"] for match in row["matches"]} for row in rows}


def learned(done):
    """What the line on the weights says of them, as they would be given again."""
    return re.search(r"\S+=\S+$", done.stderr, re.MULTILINE)[0]


def distinct_posts(count):
    """Post n is on theme n % 6, and none is a near-copy of another."""
    return [f"{planted.posts(1, [n % 6], seed=n, length=(3, 4))[0]} a{n} b{n} c{n}" for n in range(count)]


def posts_file(folder, count):
    return table(folder / "posts.csv", "id,text", ((f"p{n}", text) for n, text in enumerate(distinct_posts(count))))


@pytest.mark.parametrize("part", ["text", "co_clicks", "like_readers", "popularity", "popular_text"])
def test_each_part_of_the_score_is_that_of_a_brute_force_version(part, run, corpus, tmp_path):
    generator, texts = random.Random(1), distinct_posts(80)
    times = iter(generator.sample(range(START, START + 10 * DAY), 5000))
    log = [
        (f"u{user}", f"p{n}", next(times))
        for user in range(220)
        for n in generator.sample(range(80), generator.randint(1, 19))
    ]
    weights = f"{part}=3,popular_half_life=2,own_half_life=2.5"
    found = lists(
        run,
        from_=posts_file(tmp_path, 80),
        clicks=table(tmp_path / "log.csv", "user,item,time", log),
        weights=weights,
        top=80,
        repeats="keep",
    )
    by_text, by_clicks = TextScore(run, corpus, texts, tmp_path), ClickScores(log, 2 * DAY, 2.5)

    def text(user):
        history = by_clicks.history(user)
        scores = by_text.scores([texts[int(item[1:])] for item in history], weights=list(history.values()))
        return {f"p{n}": score for n, score in enumerate(scores)}

    parts = {"text": text, "co_clicks": by_clicks.co_clicks, "like_readers": by_clicks.like_readers}
    parts["popularity"] = lambda _: by_clicks.popularity()
    parts["popular_text"] = lambda user: {
        item: score * by_clicks.popularity()[item] for item, score in text(user).items()
    }
    users = [user for user in sorted(by_clicks.of_user) if by_clicks.like_readers(user)][:5]
    assert len(users) == 5
    for user in users:
        expected = {item: score for item, score in parts[part](user).items() if item not in by_clicks.of_user[user]}
        scale = sum(sorted(expected.values())[-20:]) / 20
        assert {item: found[user].get(item, 0) for item in expected} == pytest.approx(
            {item: score / scale for item, score in expected.items()}, abs=2e-4
        )
        assert found[user].keys() <= expected.keys()


def visits_of_decades():
    """Each user comes for one hour in twenty years, and picks the posts of one of ten tastes."""
    generator = random.Random(1)
    arrivals = [START - generator.randrange(7300 * DAY) for _ in range(300)]
    return [
        (f"u{user}", f"p{60 * (user % 10) + n}", arrival + 60 * order)
        for user, arrival in enumerate(arrivals)
        for order, n in enumerate(generator.sample(range(60), 40))
    ]


def test_a_log_of_decades_is_learned_from_each_users_latest_clicks(run, tmp_path):
    rows = visits_of_decades()
    log = table(tmp_path / "log.csv", "user,item,time", (row for n, row in enumerate(rows) if n % 40 < 32))
    truth = table(tmp_path / "truth.csv", "user,item,time", (row for n, row in enumerate(rows) if n % 40 >= 32))
    done = adlda("recommend", run, from_=posts_file(tmp_path, 600), clicks=log, truth=truth, top=28, json=True)
    found = json.loads(done.stdout)
    assert "each user's latest clicks" in done.stderr
    assert found["blend"]["recall"] > 0.9 and found["most_clicked"]["recall"] < 0.2


def test_the_half_life_and_the_lists_follow_the_logs_own_scale(run, tmp_path):
    generator, posts, found = random.Random(1), posts_file(tmp_path, 300), {}
    ticks = sorted(generator.sample(range(59 * 200), 6000))
    rows = [(f"u{generator.randrange(900)}", f"p{5 * (tick // 200) + generator.randrange(5)}", tick) for tick in ticks]
    for seconds in (1, 30_000):  # Three hours in all, and eleven years.
        log = table(
            tmp_path / "log.csv",
            "user,item,time",
            ((user, item, START - (12_000 - tick) * seconds) for user, item, tick in rows),
        )
        done = adlda("recommend", run, from_=posts, clicks=log, top=1)
        assert "the log's latest clicks" in done.stderr
        found[seconds] = float(re.search(r"popular_half_life=([^,]+)", learned(done))[1]) * DAY / seconds
        assert Counter(int(row["matches"][0]["id"][1:]) >= 285 for row in json_lines(done.stdout))[True] > 850
    assert found[1] == pytest.approx(found[30_000], rel=0.1) and found[1] < 200


def test_popularity_fades_although_nobody_comes_back(run, tmp_path):
    generator, rows = random.Random(1), []
    for visit, second in enumerate(sorted(generator.sample(range(60 * HOUR), 6000))):
        for n in generator.sample(range(5), 2 if visit % 50 == 0 else 1):
            rows.append((f"v{visit}", f"p{5 * (second // HOUR) + n}", START + second))
    log, queries = (
        table(tmp_path / "log.csv", "user,item,time", rows),
        table(tmp_path / "new.csv", "id,text", [("new", "")]),
    )
    found = lists(run, for_=queries, from_=posts_file(tmp_path, 300), clicks=log, top=5)
    assert found["new"].keys() == {f"p{n}" for n in range(295, 300)}


def test_the_printed_weights_can_be_given_again_to_a_run_or_an_index(run, tmp_path):
    sides = {
        "from_": posts_file(tmp_path, 600),
        "clicks": table(tmp_path / "log.csv", "user,item,time", visits_of_decades()[:4000]),
    }
    done = adlda("recommend", run, **sides)
    again = adlda("recommend", run, weights=learned(done), **sides)
    assert again.stdout == done.stdout and "held out" in done.stderr and "held out" not in again.stderr

    index = tmp_path / "index"
    adlda("index", run, sides["from_"], clicks=sides["clicks"], weights="popularity=2,own_half_life=5", out=index)
    assert as_json("inspect", index)["weights"].items() >= {"text": 0, "popularity": 2, "own_half_life": 5}.items()
    assert adlda("recommend", index).stdout != done.stdout == adlda("recommend", index, weights=learned(done)).stdout


def test_weights_that_are_given_count_for_an_author_without_clicks_even_if_they_are_the_usual_ones(run, tmp_path):
    sides = {
        "for_": table(tmp_path / "new.csv", "author,text", [("ann", "t0w1 t0w2")]),
        "group_for_by": "author",
        "from_": posts_file(tmp_path, 20),
        "clicks": table(tmp_path / "log.csv", "user,item", [(f"u{n}", "p7") for n in range(5)]),
    }
    by_text = adlda("recommend", run, **sides)
    twice_the_usual = "text=0.7,co_clicks=0.5,like_readers=0.5,popularity=0.3"
    given = lists(run, weights=learned(by_text), **sides)
    assert given == lists(run, weights=twice_the_usual, **sides) != lists(run, **sides)


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ("txt=1", "'txt=1'"),
        ("text", "'text'"),
        ("text=1,text=2", "twice"),
        ("text=0", "all 0"),
        ("text=nan", "all 0"),
        ("text=2,popularity=-1", "negative"),
        ("text=1,own_half_life=0", "above 0"),
    ],
)
def test_bad_weights_are_refused(run, tmp_path, weights, cause):
    log = table(tmp_path / "log.csv", "user,item", [("u", "p1")])
    said = refusal("recommend", run, from_=posts_file(tmp_path, 5), clicks=log, weights=weights)
    assert cause in said and "--weights" in said


def test_a_part_that_no_blend_beats_is_used_alone(run, tmp_path):
    """Each user clicks all five posts of one club, so a walk through the other readers cannot be bettered."""
    log = table(
        tmp_path / "log.csv",
        "user,item",
        ((f"u{user}", f"p{5 * (user % 40) + n}") for user in range(400) for n in range(5)),
    )
    done = adlda("recommend", run, from_=posts_file(tmp_path, 200), clicks=log)
    assert "no blend predicts them better than co_clicks alone" in done.stderr
    assert learned(done) == "text=0.005,co_clicks=1,popularity=0.005"


def test_nobody_is_offered_a_copy_of_a_clicked_post_unless_it_has_no_words(run, tmp_path):
    story = " ".join(f"t0w{n} s{n}" for n in range(15))
    posts = [
        ("read", story),
        ("copy", story),
        ("near", f"{story} wow"),
        ("more", "t0w1 s1 s2"),
        ("photo", ""),
        ("picture", ""),
    ]
    log = [("u", "read"), ("u", "photo"), ("v", "photo"), ("v", "picture"), ("v", "copy")]
    sides = {
        "from_": table(tmp_path / "posts.csv", "id,text", posts),
        "clicks": table(tmp_path / "log.csv", "user,item", log),
    }
    assert lists(run, **sides)["u"].keys() == {"more", "picture"}
    assert lists(run, repeats="keep", **sides)["u"].keys() == {"near", "more", "picture"}


@pytest.mark.parametrize("names", [["ann", "bob", "cat"], ["1", "2", "3"]])
def test_nobody_is_told_to_follow_themselves(run, tmp_path, names):
    posts = table(tmp_path / "posts.csv", "author,text", zip(names, ["t0w1 x y", "t0w1 a b", "t0w1 c d"], strict=True))
    log = table(tmp_path / "log.csv", "user,item", [(names[0], names[1]), (names[2], names[1]), (names[2], names[0])])
    assert lists(run, from_=posts, group_from_by="author", clicks=log)[names[0]].keys() == {names[2]}


def test_a_post_that_has_a_users_number_is_not_that_user(run, tmp_path):
    posts = table(tmp_path / "posts.csv", "id,text", [(1, "t0w1 x y"), (2, "t0w1 a b")])
    assert lists(run, from_=posts, clicks=table(tmp_path / "log.csv", "user,item", [(1, 2)]))["1"].keys() == {"1"}


@pytest.mark.parametrize(("column", "flags"), [("author", {}), ("User_ID", {}), ("by", {"author_column": "by"})])
def test_nobody_is_offered_their_own_posts(run, tmp_path, column, flags):
    rows = [(f"p{n}", 7 + n % 2, text) for n, text in enumerate(distinct_posts(36)[::6])]
    posts, log = (
        table(tmp_path / "posts.csv", f"id,{column},text", rows),
        table(tmp_path / "log.csv", "user,item", [(7, "p1")]),
    )
    assert lists(run, from_=posts, clicks=log, **flags)["7"].keys() == {"p3", "p5"}
    adlda("index", run, posts, clicks=log, out=tmp_path / "index", **flags)
    adlda("edit", run, name="0=sport", out=tmp_path / "newer")
    adlda("index", tmp_path / "newer", from_=tmp_path / "index", out=tmp_path / "index")
    assert lists(tmp_path / "index")["7"].keys() == {"p3", "p5"}


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("flags", [{}, {"author_column": "author"}])
@pytest.mark.parametrize(("name", "is_array"), [("posts.jsonl", False), ("posts.json", False), ("posts.json", True)])
def test_authors_count_however_late_their_key_first_occurs(run, tmp_path, name, is_array, flags, threads):
    posts = [{"id": f"p{n}", "text": text} for n, text in enumerate(distinct_posts(300))]
    posts[-6]["author"] = "ann"
    path = write(tmp_path / name, [json.dumps(posts, indent=1)] if is_array else map(json.dumps, posts))
    log = table(tmp_path / "log.csv", "user,item", [("ann", "p0"), ("bob", "p0")])
    flags = {"clicks": log, "threads": threads, **flags}
    adlda("index", run, path, out=tmp_path / "index", **flags)
    for offered in (lists(run, from_=path, top=300, **flags), lists(tmp_path / "index", top=300)):
        assert offered["bob"].keys() - offered["ann"].keys() == {"p294"}


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("twice.csv", ["id,user,User,text", "a,x,y,t0w1"]),
        ("twice.jsonl", ['{"id": "a", "user": "x", "user": "y", "text": "t0w1"}']),
        (
            "nested.jsonl",
            [
                '{"id": "a", "user": null, "text": "t0w1"}',
                '{"id": "b", "user": {"tel": "13812345678"}, "text": "t0w2"}',
            ],
        ),
    ],
)
def test_an_odd_column_of_authors_is_no_error_and_is_not_stored(run, tmp_path, name, lines):
    adlda("index", run, write(tmp_path / name, lines), out=tmp_path / "index")
    assert b"13812345678" not in (tmp_path / "index").read_bytes()


def test_an_index_refuses_to_pool_or_attribute_its_posts_afterwards(run, tmp_path):
    posts = table(tmp_path / "posts.csv", "id,author,text", [("p1", "ann", "t0w1"), ("p2", "bob", "t1w1")])
    ads, single, pooled = write(tmp_path / "ads.txt", ["t0w1"]), tmp_path / "single", tmp_path / "pooled"
    adlda("index", run, posts, out=single)
    assert "index --group-by" in refusal("recommend", single, for_=ads, group_from_by="author")
    assert "adlda index" in refusal("recommend", single, for_=ads, author_column="author")
    adlda("index", run, posts, group_by="author", out=pooled)
    assert list(lists(pooled, for_=ads, group_from_by="author", top=1)["1"]) == ["ann"]


def test_an_author_is_not_offered_another_accounts_copy_of_their_post(run, tmp_path):
    rows = [("mine", "ann", "t0w1 t0w2 x"), ("stolen", "bot", "t0w1 t0w2 x"), ("other", "bob", "t0w1 y z")]
    posts = table(tmp_path / "posts.csv", "id,who,text", rows)
    assert lists(run, for_=posts, from_=posts, group_for_by="who")["ann"].keys() == {"other"}
    assert lists(run, for_=posts, from_=posts)["mine"].keys() == {"stolen", "other"}


def test_other_peoples_clicks_change_no_list_for_a_text_and_a_clicker_keeps_a_lesser_interest(run, tmp_path):
    texts, posts = distinct_posts(600), posts_file(tmp_path, 600)
    read = [*range(1, 85, 6), *range(4, 40, 6)]  # Fourteen posts on one theme, and six on another.
    history = table(tmp_path / "history.csv", "user,text", (("writer", texts[n]) for n in read))
    log = table(tmp_path / "log.csv", "user,item", (("reader", f"p{n}") for n in read))
    for flags in ({}, {"group_for_by": "user"}):
        assert lists(run, for_=history, from_=posts, clicks=log, **flags) == lists(
            run, for_=history, from_=posts, **flags
        )
    themes = Counter(int(item[1:]) % 6 for item in lists(run, from_=posts, clicks=log)["reader"])
    assert themes[4] >= 2 and themes[1] >= 5
