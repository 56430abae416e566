"""Lists from a log of clicks, and the stored index."""

import collections
import json
import random
import shutil
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import planted
import pytest
from programs import DATA, adlda, as_json, json_lines, refusal, write

START = 1_600_000_000


def table(path, header, rows, separator=","):
    return write(path, [header, *(separator.join(map(str, row)) for row in rows)])


def lists(*words, **flags):
    return {row["id"]: row["matches"] for row in json_lines(adlda("recommend", *words, **flags).stdout)}


def ids(matches):
    return [match["id"] for match in matches]


@pytest.fixture(scope="module")
def posts(tmp_path_factory):
    """Post n is on theme n % 6."""
    rows = [(f"p{n}", planted.posts(1, [n % 6], seed=n, length=(5, 9))[0]) for n in range(300)]
    return table(tmp_path_factory.mktemp("posts") / "posts.csv", "id,text", rows)


def club_log():
    """Each club of readers keeps to its own 30 posts, which their text does not give away."""
    generator = random.Random(1)
    return [(f"u{user}", f"p{30 * (user % 10) + n}") for user in range(200) for n in generator.sample(range(30), 8)]


def news_log():
    """Everybody reads the posts of the hour."""
    generator = random.Random(1)
    seconds = sorted(generator.randrange(59 * 3600) for _ in range(6000))
    return [
        (f"u{generator.randrange(900)}", f"p{5 * (s // 3600) + generator.randrange(5)}", START + s) for s in seconds
    ]


def test_the_blend_follows_the_log_and_truth_shows_the_baselines(run, posts, tmp_path):
    rows = club_log()
    known = [row for n, row in enumerate(rows) if n % 8]
    log, truth = table(tmp_path / "log", "user,item", known), table(tmp_path / "truth", "user,item", rows[::8])
    found = as_json("recommend", run, from_=posts, clicks=log, truth=truth, top=23, repeats="keep")
    assert found["blend"]["recall"] > 0.85 < found["clicks"]["recall"]
    assert max(found[name]["recall"] for name in ("words", "topics", "most_clicked")) < 0.25

    done = adlda("recommend", run, from_=posts, clicks=log)
    assert "some of each user's clicks held out" in done.stderr
    clicked = collections.defaultdict(set)
    for user, item in known:
        clicked[user].add(item)
    answers = json_lines(done.stdout)
    assert ids(answers) == list(clicked)
    for row in answers:
        assert len(row["matches"]) == 10 and not clicked[row["id"]] & set(ids(row["matches"]))
        assert all({*match["because"]} <= clicked[row["id"]] for match in row["matches"])
    assert adlda("recommend", run, from_=posts, clicks=log, ranks=3).stdout == done.stdout


def test_a_new_user_gets_what_is_popular_now_whatever_one_clicker_does(run, posts, tmp_path):
    bot = [("bot", "p299", START + 59 * 3600 + n) for n in range(3000)] + [("typo", "p298", START + 900 * 3600)]
    log = table(tmp_path / "log.csv", "user,item,time", news_log() + bot)
    queries = table(tmp_path / "new.csv", "id,text", [("newcomer", "")])
    matches = lists(run, for_=queries, from_=posts, clicks=log, top=5, repeats="keep")["newcomer"]
    assert set(ids(matches)) == {f"p{n}" for n in range(290, 295)} and all(match["popular"] for match in matches)
    assert lists(run, for_=queries, from_=posts, clicks=log, min_score=5) == {"newcomer": []}


def test_a_post_without_clicks_is_found_by_its_text(run, posts, tmp_path):
    more = write(tmp_path / "posts.csv", [*posts.read_text().splitlines(), "fresh,zebra crossing"])
    log = table(tmp_path / "log.csv", "user,item", club_log())
    assert "fresh" in ids(lists(run, for_=write(tmp_path / "ad.txt", ["zebra"]), from_=more, clicks=log)["1"])


def test_a_log_in_any_form_gives_the_same_lists(run, posts, tmp_path):
    rows = news_log()[:400]
    expected = lists(run, from_=posts, clicks=table(tmp_path / "plain.csv", "user,item,time", rows))
    odd = table(tmp_path / "odd.csv", "Clicks of May\n\nWhen;What;Who", [(t, i, u) for u, i, t in rows], ";")
    assert lists(run, from_=posts, clicks=odd, user_column="who", item_column="what", time_column="when") == expected
    lines = write(tmp_path / "log.jsonl", (json.dumps({"user": u, "item": i, "time": t}) for u, i, t in rows))
    assert lists(run, from_=posts, clicks=lines) == expected


@pytest.mark.parametrize(
    ("row", "cause"), [("u1,p2,soon", "the time 'soon'"), ("u1,,1600000000", "no item"), ("u1,p2", "2 of the header")]
)
def test_a_bad_row_is_named_and_unknown_items_are_counted(run, posts, tmp_path, row, cause):
    log = write(tmp_path / "log.csv", ["user,item,time", f"u1,p1,{START}", row, f"u2,x,{START}", f"u2,y,{START}"])
    said = refusal("recommend", run, from_=posts, clicks=log)
    assert f"{log}:3" in said and cause in said
    said = adlda("recommend", run, from_=posts, clicks=log, bad_records="empty").stderr
    assert said.count("warning") == 1 and "2 items" in said


def test_the_time_flag_wins_and_must_name_a_column_of_the_log_or_the_posts(run, posts, tmp_path):
    rows = news_log()[:400]
    plain = table(tmp_path / "plain.csv", "user,item,created_at", rows)
    expected = lists(run, from_=posts, clicks=plain)
    assert expected != lists(run, from_=posts, clicks=table(tmp_path / "bare.csv", "user,item", [r[:2] for r in rows]))
    both = table(tmp_path / "both.csv", "user,item,time,opened", [(u, i, "2020-01-01", t) for u, i, t in rows])
    assert lists(run, from_=posts, clicks=both, time_column="opened") == expected
    assert "'opened'" in refusal("recommend", run, from_=posts, clicks=plain, time_column="opened")
    assert "'opened'" in refusal("index", run, posts, time_column="opened", out=tmp_path / "index")
    header, *lines = posts.read_text().splitlines()
    dated = write(tmp_path / "dated.csv", [f"{header},day", *(f"{line},2020-09-01" for line in lines)])
    assert "times in 'created_at'" in adlda("recommend", run, from_=dated, clicks=plain, time_column="day").stderr


def test_clicks_are_joined_to_ids_under_another_name_and_never_silently_to_row_numbers(run, tmp_path):
    rows = [(30 - n, planted.posts(1, [n % 6], seed=n)[0]) for n in range(30)]
    log = table(tmp_path / "log.csv", "user,item", [("u1", 3), ("u1", 9), ("u2", 4)])

    def posts_under(name):
        return {"from_": table(tmp_path / "posts.csv", f"{name},text", rows), "clicks": log}

    expected = lists(run, **posts_under("id"))
    assert lists(run, **posts_under("item_id")) == lists(run, **posts_under("mid"), id_column="mid") == expected
    assert "'mid'; choose the column of their ids with --id-column" in refusal("recommend", run, **posts_under("mid"))
    assert "row numbers" in adlda("recommend", run, **posts_under("likes")).stderr


@pytest.mark.parametrize("zone", [{}, {"time_zone": "America/New_York"}])
def test_lists_and_expiry_do_not_depend_on_how_instants_are_written(run, posts, tmp_path, zone):
    generator, rows = random.Random(2), news_log()[::10]

    def respelt(seconds):
        time = datetime.fromtimestamp(seconds, timezone(timedelta(hours=generator.randint(-11, 13))))
        spellings = [time.isoformat(), time.strftime("%F %T %z XYZ"), time.strftime("%F %T %z %z m=+0.25"), seconds]
        return generator.choice([*spellings, time.astimezone(ZoneInfo(zone.get("time_zone", "UTC"))).strftime("%F %T")])

    found = []
    for spelt in (rows, [(user, item, respelt(seconds)) for user, item, seconds in rows]):
        log = table(tmp_path / "log.csv", "user,item,time", spelt)
        adlda("index", run, posts, clicks=log, expire=1, out=tmp_path / "index", **zone)
        found.append(lists(tmp_path / "index"))
    assert found[0] == found[1]
    recent, older = ({u for u, _, time in rows if time >= rows[-1][2] - hours * 3600} for hours in (24, 26))
    assert recent <= found[0].keys() <= older


def test_an_index_gives_the_same_lists_and_grows_and_expires(run, posts, tmp_path):
    rows, index = news_log(), tmp_path / "all.index"
    expected = lists(run, from_=posts, clicks=table(tmp_path / "log.csv", "user,item,time", rows))
    header, *lines = posts.read_text().splitlines()
    for number, (new, clicks) in enumerate([(lines[:200], rows[:3000]), (lines[200:], rows[3000:])]):
        part = table(tmp_path / "part.csv", "user,item,time", clicks)
        older = {"from_": index} if number else {}
        adlda("index", run, write(tmp_path / "new.csv", [header, *new]), clicks=part, out=index, **older)
    assert lists(index, ranks=2) == expected

    adlda("index", run, from_=index, expire=0.1, out=tmp_path / "recent.index")
    assert {user for user, _, time in rows if time > rows[-1][2] - 8000} <= lists(tmp_path / "recent.index").keys()
    assert len(lists(tmp_path / "recent.index")) < len(expected) / 2
    index.write_bytes(index.read_bytes()[:-100])
    assert "damaged index" in refusal("recommend", index)


def test_an_account_that_repeats_a_coupon_does_not_lead_an_audience(run, tmp_path):
    coupon = "t0w1 t0w2 t0w3 coupon save today"
    rows = [("spammer", f"{coupon} n{n}") for n in range(40)] + [("fan", "t0w1 t0w2 t0w9"), ("fan", "t0w3 t0w7 t0w8")]
    accounts, advert = table(tmp_path / "all.csv", "user,text", rows), write(tmp_path / "ad.txt", ["t0w1 t0w2 t0w3"])
    assert ids(lists(run, for_=advert, from_=accounts, group_from_by="user")["1"]) == ["fan", "spammer"]


@pytest.mark.parametrize("name", ["index/posts.index", "database/posts.index"])
def test_a_stored_index_opens_whole(name):
    """The second is the first in a database. The stored lists are those of the score of that time."""
    found = lists(DATA / "sections" / name, top=40, repeats="keep")
    before = json_lines((DATA / "sections/index/lists.jsonl").read_text())
    assert list(found) == [row["id"] for row in before]
    for row in before:
        now = {match["id"]: match for match in found[row["id"]][:10]}
        assert all({*match["words"]} & {*now[match["id"]]["words"]} for match in row["matches"] if match["words"])
    held = as_json("inspect", DATA / "sections" / name)
    assert held.items() >= {"posts": 40, "clicks": 45, "users": 8}.items()
    assert list(held["weights"].values()) == [1, 1, 0.5, 0.3, 0, 1, None]


def test_the_first_database_takes_posts_with_authors(tmp_path):
    index = shutil.copy(DATA / "sections/database/posts.index", tmp_path)
    posts = table(tmp_path / "new.csv", "id,author,text", [("own", "u1", "t3w4 t3w8 a"), ("new", "u9", "t3w2 t3w4 b")])
    model = DATA / "sections/instants/model.adlda"
    adlda("index", model, posts, from_=index, out=index)
    assert {"own", "new"} & set(ids(lists(index, top=42, repeats="keep")["u1"])) == {"new"}
    assert as_json("inspect", index)["posts"] == 42


def test_a_stored_index_keeps_its_authors_characters_and_weights(tmp_path):
    index = DATA / "sections/authors/posts.index"
    assert ids(lists(index)["ann"]) == ["cat", "ball"]
    assert sorted(ids(lists(index, for_=write(tmp_path / "ad.txt", ["猫砂猫窝猫爬架"]))["1"])) == ["cat", "own", "read"]
    assert as_json("inspect", index)["weights"]["own_half_life"] == 4


def test_an_index_of_local_times_is_converted_by_the_zone_that_is_given(tmp_path):
    """Each was made with --time-zone +08:00, of a post from noon. A post from three hours later expires it."""
    later = table(tmp_path / "later.csv", "id,text,time", [("later", "ball", "2020-02-12 15:00")])
    for name in ("local", "instants"):
        old, flags = DATA / f"sections/instants/{name}.index", {"time_column": "time", "time_zone": "+08:00"}
        for days, left in [(0.2, ["later", "noon"]), (0.1, ["later"])]:
            adlda("index", old.with_name("model.adlda"), later, from_=old, expire=days, out=tmp_path / "new", **flags)
            found = lists(tmp_path / "new", for_=write(tmp_path / "query.txt", ["ball"]), repeats="keep")
            assert sorted(ids(found["1"])) == left
