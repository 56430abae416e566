import io
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import planted
import pytest
from programs import adlda as command
from programs import json_lines, wait_until

import adlda

START = 1_600_000_000
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
WEIGHTS = {"text": 1, "co_clicks": 2, "like_readers": 1, "popularity": 1, "popular_text": 1}
WEIGHTS |= {"popular_half_life": 0.5, "own_half_life": 2}


@pytest.fixture(scope="module")
def model(run):
    return adlda.load(run)


def assert_same(live, fresh, **asked):
    ours, theirs = (each.recommend(**asked) for each in (live, fresh))
    pd.testing.assert_frame_equal(ours, theirs, rtol=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_after_any_changes_it_gives_the_lists_of_a_fresh_index(model, tmp_path, seed):
    generator, live = random.Random(seed), adlda.Recommender(model, weights=WEIGHTS)
    posts, clicks, now = {}, [], START
    for _ in range(120):
        now += 600
        change = generator.choices(["add", "click", "remove", "expire", "save", "query"], [8, 12, 2, 1, 1, 3])[0]
        if change == "add" or not posts:
            name = f"p{generator.randrange(60)}"
            posts.pop(name, None)
            posts[name] = (name, f"{planted.posts(1, seed=now)[0]} new{now % 7}", now)
            live.add(pd.DataFrame([posts[name]], columns=["id", "text", "time"]))
        elif change == "click":
            rows = [
                (f"u{generator.randrange(9)}", generator.choice([*posts]), now - generator.randrange(9000))
                for _ in range(3)
            ]
            live.click(rows)
            clicks += rows
        elif change == "remove":
            live.remove([posts.pop(generator.choice([*posts]))[0]])
        elif change == "expire":
            live.expire(before=now - 30_000)
            posts = {name: post for name, post in posts.items() if post[2] >= now - 30_000}
            clicks = [click for click in clicks if click[2] >= now - 30_000]
        elif change == "save":
            live.save(tmp_path / "live.index")
            live = adlda.load(tmp_path / "live.index")
        clicks = [click for click in clicks if click[1] in posts]
        if change == "query" and posts and clicks:
            fresh = adlda.Recommender(model, weights=live.weights)
            fresh.add(pd.DataFrame(posts.values(), columns=["id", "text", "time"])).click(clicks)
            assert_same(live, fresh, users=[f"u{user}" for user in range(10)])
            assert_same(live, fresh, queries=["t1w1 t1w2 new3"])


def test_a_large_index_takes_changes_without_being_made_anew(model):
    texts = planted.posts(6000)
    live = adlda.Recommender(model).add(texts)
    assert live.recommend([texts[7]], repeats="keep")["id"][0] == 7
    live.remove([7]).add(["zebra t0w1"]).add(pd.DataFrame({"id": [9], "text": ["zebra crossing"]}))
    assert set(live.recommend(["zebra"])["id"]) == {6000, 9}
    assert live.recommend(["zebra t0w1"], allow=[6000, 7, "nothing"])["id"].tolist() == [6000]

    live.add(["t0w20"] * 200)  # These make one word common.
    now = {number: text for number, text in enumerate(texts) if number not in (7, 9)}
    now |= {6000: "zebra t0w1", 9: "zebra crossing"} | dict.fromkeys(range(6002, 6202), "t0w20")
    fresh = adlda.Recommender(model).add(pd.DataFrame({"id": [*now], "text": [*now.values()]}))
    assert_same(live, fresh, queries=["t0w1 t0w20", texts[7], "zebra"])


def test_a_post_without_an_id_replaces_none_and_a_query_without_one_is_nobody(model):
    live = adlda.Recommender(model).add(pd.DataFrame({"id": [2], "text": ["t1w0"]}))
    live.add(pd.DataFrame({"text": ["t0w0", "t0w1"]})).add(pd.Series(["t0w2", "t0w3"])).click([(0, 2)])
    assert len(live) == 5 and live.recommend(["t1w0"])["because"][0] == []
    assert live.recommend(pd.DataFrame({"id": [0], "text": ["t1w0"]}))["id"].tolist().count(2) == 0
    with pytest.raises(ValueError, match="row number '2' is already"):
        live.add(pd.DataFrame({"text": ["t0w0", "t0w1", "t0w2"]})[2:])


def test_it_gives_the_commands_lists_and_a_bad_batch_changes_nothing(model, run, tmp_path):
    generator = random.Random(1)
    posts = pd.DataFrame({"id": range(100, 300), "text": planted.posts(200)})
    log = pd.DataFrame({"user": generator.choices("abcdefgh", k=300), "item": generator.choices(posts["id"], k=300)})
    posts.to_csv(tmp_path / "posts.csv", index=False)
    log.to_csv(tmp_path / "log.csv", index=False)
    rows = json_lines(command("recommend", run, from_=tmp_path / "posts.csv", clicks=tmp_path / "log.csv").stdout)
    expected = [int(match["id"]) for row in rows for match in row["matches"]]
    live = adlda.Recommender(model).add(posts).click(log)
    before = live.recommend(["zebra"], min_score=1e-9)
    with pytest.raises(ValueError, match="soon"):
        live.click(pd.read_csv(io.StringIO("user,item,time\nnew,101,2020-01-01\nnew,102,soon")))
    with pytest.raises(TypeError):
        live.add(["zebra"] * 20_000 + [object()])  # Enough that many are analysed before the bad one is read.
    assert "new" not in set(live.recommend()["query"])
    assert live.recommend(["zebra"], min_score=1e-9).equals(before)
    assert live.recommend()["id"].tolist() == model.recommend(None, posts, clicks=log)["id"].tolist() == expected
    assert live.recommend(truth=[(rows[0]["id"], expected[0])]).set_index("score")["recall"]["blend"] == 1


def test_threads_query_while_others_change_it(model):
    live = adlda.Recommender(model).add(planted.posts(200)).click([("u", 1)])
    sizes, done = [], threading.Event()

    def query():
        while not done.is_set():
            sizes.append(len(live.recommend(users=["u"], top=3)))

    with ThreadPoolExecutor(3) as pool:
        readers = [pool.submit(query) for _ in range(3)]
        try:
            for number in range(100):
                answered = len(sizes)
                live.add(planted.posts(1, seed=number)).click([(f"v{number % 9}", number + 2), (f"v{number % 9}", 1)])
                live.remove([number + 2] * (number % 2))
                wait_until(lambda answered=answered: len(sizes) > answered)
        finally:
            done.set()
    for reader in readers:
        reader.result()
    assert set(sizes) == {3}
    offered = set(live.recommend(planted.posts(200), top=300, repeats="keep")["id"])
    assert not offered & set(range(3, 102, 2)) and offered >= set(range(200, 300))


def test_an_aware_time_is_an_instant(model):
    live = adlda.Recommender(model).add(["t0w0", "t0w1", "t0w2"])
    clicked = pd.Timestamp(START, unit="s", tz="UTC")
    live.click([("early", 0, (clicked - pd.Timedelta(hours=2)).tz_convert("+12:00")), ("late", 1, START)])
    live.expire(clicked.tz_convert("+08:00") - pd.Timedelta(hours=1))
    assert set(live.recommend()["query"]) == {"late"}


def test_a_table_of_clicks_obeys_the_rules_of_a_file(model):
    posts = pd.DataFrame({"item_id": [2, 1, 0], "text": ["t0w0", "t0w0 t0w1", "t1w0"]})
    log = pd.DataFrame({"user": ["a", "b", None], "item": [2, 1, 1], "event": ["click", "dislike", "click"]})
    with pytest.raises(ValueError, match=r"'click', 'dislike'.*`events`"):
        adlda.Recommender(model).add(posts).click(log)
    found = adlda.Recommender(model, events=["click"]).add(posts).click(log).recommend(top=1)
    assert found[["query", "id"]].values.tolist() == [["a", 1]]
    assert model.recommend(None, posts, clicks=log, events="click", top=1).equals(found)
    with pytest.raises(ValueError, match=r"'mid'.*`id_column`"):
        adlda.Recommender(model).add(posts.rename(columns={"item_id": "mid"}))
    with pytest.raises(ValueError, match=r"'who', 'what'.*`user_column`"):
        adlda.Recommender(model).add(posts).click(pd.DataFrame({"who": ["a"], "what": [1]}))


def test_authors_and_weights_work_as_on_the_command_line(run):
    model = adlda.load(run)
    posts = pd.DataFrame(
        {"id": ["a", "b", "c"], "uid": [7, 8, 8], "by": [8, 8, 7], "text": ["t0w1 x y", "t0w1 z w", "t0w1 u v"]}
    )
    clicks, weights = [(7, "b")], {"text": 1}
    live = adlda.Recommender(model, weights=weights).add(posts).click(clicks)
    assert live.recommend()["id"].tolist() == ["c"] and live.weights["popularity"] == 0
    assert model.recommend(None, posts, clicks=clicks, weights=weights).equals(live.recommend())
    assert adlda.Recommender(model, author_column="by").add(posts).click(clicks).recommend()["id"].tolist() == ["a"]
    with pytest.raises(ValueError, match="`weights` has 'txt=1"):
        adlda.Recommender(model, weights={"txt": 1})


def test_an_odd_column_of_authors_is_no_error_and_is_not_stored(run, tmp_path):
    posts = pd.DataFrame({"text": ["t0w1", "t0w2"], "user": [{"tel": "13812345678"}, pd.array([1, 2]).to_numpy()]})
    live = adlda.Recommender(adlda.load(run)).add(posts).add(pd.concat([posts, posts["user"]], axis=1))
    live.save(tmp_path / "index")
    assert len(live) == 4 and b"13812345678" not in (tmp_path / "index").read_bytes()
