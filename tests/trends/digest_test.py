"""Bursts as news, results that grow by a day, and the manual's recipe."""

import json
import os
import random
import re

import planted
import pytest
from programs import ADLDA, DATA, ROOT, adlda, as_json, execute, refusal, top_words, train, write

DAYS = [f"2020-02-{day}" for day in range(10, 17)]
FLAGS = {"time_column": "date"}


def posts_of(day):
    """One event has two themes on the 12th and a third on the 13th. Another, with no hashtag, is on the 15th."""
    posts = planted.posts(300, seed=int(day[-2:]))
    for theme in {"2020-02-12": [1, 2], "2020-02-13": [3]}.get(day, []):
        posts += [f"#大桥 通车# {post}" for post in planted.posts(150, [theme], seed=theme + int(day[-2:]))]
        posts.append("#大桥 通车# buy now" + f" t{theme}w9" * 60)  # It is all one topic, but is not typical.
    if day == "2020-02-15":
        posts += [f"【本市今天起开放所有公园】 {post} 13912345678" for post in planted.posts(90, [4])]
        posts += ["【本市今天起开放所有公园】 t4w0 t4w1 t4w2 t4w3"] * 9
    random.Random(day).shuffle(posts)
    return posts


def table(path, days):
    return write(path, ["date,text", *(f"{day},{post}" for day in days for post in posts_of(day))])


def followed(model, folder, day, earlier=None, **flags):
    out = folder / f"{day}.json"
    adlda(
        "trends",
        model,
        table(folder / f"{day}.csv", [day]),
        out=out,
        **FLAGS,
        **flags,
        **({"from_": earlier} if earlier else {}),
    )
    return out


def test_one_event_is_one_burst_with_its_headline_words_and_posts(run, tmp_path):
    bursts = as_json("trends", run, table(tmp_path / "all.csv", DAYS), **FLAGS)["bursts"]
    themes, posts = [planted.theme_of(words) for words in top_words(run)], [p for day in DAYS for p in posts_of(day)]
    found = {burst["headline"]: burst for burst in bursts}
    assert len(bursts) == 2 and set(found) == {"大桥 通车", "本市今天起开放所有公园"}
    bridge = found["大桥 通车"]
    cells = {(each["period"], themes[each["topic"]]) for each in [bridge, *bridge["also"]]}
    assert cells == {("2020-02-12", 1), ("2020-02-12", 2), ("2020-02-13", 3)}
    for burst in bursts:
        assert planted.theme_of(burst["words"]) == themes[burst["topic"]]
        examples = {posts[int(number) - 1] for number in burst["examples"]}
        assert len(examples) == 3 and all(burst["headline"] in post and "buy now" not in post for post in examples)


def test_days_added_in_any_order_give_the_result_of_one_run(run, tmp_path):
    days, earlier = random.Random(1).sample(DAYS, len(DAYS)), None
    for number, day in enumerate(days):
        earlier = followed(run, tmp_path, day, earlier, ranks=2 if number == 3 else 1)
    grown, whole = json.loads(earlier.read_text()), as_json("trends", run, table(tmp_path / "all.csv", days), **FLAGS)
    assert grown | {"history": None} == whole | {"history": None} and grown["bursts"]


def test_a_period_may_come_in_parts_and_keeps_its_length(run, tmp_path):
    first = followed(run, tmp_path, DAYS[0], period="week")
    grown = json.loads(followed(run, tmp_path, DAYS[1], first).read_text())
    whole = as_json("trends", run, table(tmp_path / "all.csv", DAYS[:2]), period="week", **FLAGS)
    assert (grown["documents"], grown["shares"]) == ([600], whole["shares"])
    assert "by the week" in refusal("trends", run, tmp_path / "all.csv", from_=first, period="day", **FLAGS)


def test_posts_that_were_counted_are_refused_and_others_of_their_day_are_not(run, tmp_path):
    earlier = followed(run, tmp_path, DAYS[0])
    for rows in (posts_of(DAYS[0]), posts_of(DAYS[0])[:60], [*posts_of(DAYS[0]), *planted.posts(900, seed=7)]):
        again = write(tmp_path / "again.csv", ["date,text", *(f"{DAYS[0]},{post}" for post in reversed(rows))])
        assert f"already counted posts of {DAYS[0]}" in refusal("trends", run, again, from_=earlier, **FLAGS)
    late = write(tmp_path / "late.csv", ["date,text", *(f"{DAYS[0]},{post}" for post in planted.posts(50, seed=7))])
    assert as_json("trends", run, late, from_=earlier, **FLAGS)["documents"] == [350]


def test_a_result_follows_updates_and_edits_but_no_other_line(run, corpus, tmp_path):
    def update(name, theme):
        day = write(tmp_path / f"{name}.txt", planted.posts(600, seed=theme) + planted.posts(150, [theme]))
        return train(day, tmp_path / name, from_=run, sweeps=20)

    cats, dogs = update("cats", 7), update("dogs", 8)
    second = followed(cats, tmp_path, DAYS[1], followed(run, tmp_path, DAYS[0]))
    shares = json.loads(second.read_text())["shares"]
    assert len(shares[0]) == 7 and shares[0][6] == 0
    day = table(tmp_path / "third.csv", DAYS[2:3])
    adlda("edit", cats, merge="0,1", out=tmp_path / "merged.adlda")
    merged = as_json("trends", tmp_path / "merged.adlda", day, from_=second, **FLAGS)["shares"]
    assert merged[0][:2] == pytest.approx([shares[0][0] + shares[0][1], 0], abs=1e-5)
    other = train(corpus, tmp_path / "other", topics=7, sweeps=5)
    for model, cause in ((other, "another line"), (dogs, "does not come from"), (run, "does not come from")):
        assert cause in refusal("trends", model, day, from_=second, **FLAGS)
        assert cause in refusal("report", model, trends=second, out=tmp_path / "report.html")


def test_a_damaged_or_foreign_result_is_refused(run, tmp_path):
    text, day = followed(run, tmp_path, DAYS[0]).read_text(), table(tmp_path / "day.csv", DAYS[1:2])
    for changed, cause in (
        (text[:-99], "not a whole"),
        ("[]", "not a whole"),
        (text[:-99] + text[-95:], "damaged"),
        (re.sub(r'"version": ?1', '"version": 99', text), "later adlda"),
    ):
        assert cause in refusal("trends", run, day, from_=write(tmp_path / "bad.json", [changed]), **FLAGS)


def test_a_stored_result_can_be_added_to(tmp_path):
    stored = DATA / "sections/trends"
    before = json.loads((stored / "trends.json").read_text())
    day = write(tmp_path / "day.csv", ["date,text", "2020-03-01,t0w0"])
    after = as_json("trends", stored / "model.adlda", day, from_=stored / "trends.json", **FLAGS)
    assert after["shares"][:-1] == before["shares"] and before["bursts"]
    assert [burst["examples"] for burst in after["bursts"]] == [burst["examples"] for burst in before["bursts"]]


def test_the_manuals_recipe_survives_a_repeat_a_missed_day_and_a_new_month(tmp_path):
    recipe = re.search(r"```sh\n(#!/bin/sh.*?)```", (ROOT / "docs/updates.md").read_text(), re.DOTALL)[1]
    (tmp_path / "posts").mkdir()

    def arrive_and_run(*days):
        for day in days:
            table(tmp_path / f"posts/{day}.csv", [day])
        execute(["sh", "-c", recipe], cwd=tmp_path, env=os.environ | {"PATH": f"{ADLDA.parent}:{os.environ['PATH']}"})
        return {path: path.read_bytes() for path in (tmp_path / "runs").rglob("*") if path.is_file()}

    arrive_and_run("2020-01-27")
    model = tmp_path / "runs/2020-01-27/model.adlda"
    adlda(
        "edit",
        model,
        name=f"{[words[0] for words in top_words(model)].index('t3w0')}=Three",
        out=tmp_path / "named.adlda",
    )
    (tmp_path / "named.adlda").rename(model)
    assert arrive_and_run("2020-01-28") == arrive_and_run()
    arrive_and_run("2020-01-30", "2020-01-31")
    arrive_and_run("2020-01-29", "2020-02-01", "2020-02-02")
    last = tmp_path / "runs/2020-02-02"
    assert json.loads((last / "trends.json").read_text())["documents"] == [300] * 7
    assert [topic["words"][0]["word"][:2] for topic in as_json("topics", last) if topic["name"] == "Three"] == ["t3"]
    assert "Three" in (last / "report.html").read_text()
