import random
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import numpy as np
import planted
import pytest
from programs import adlda, as_json, refusal, top_words, write


def dated(tmp_path, times):
    return write(tmp_path / "posts.tsv", ["when\ttext", *(f"{time}\tt0w0" for time in times)])


def test_shares_are_the_mean_of_the_mixes_and_a_small_day_cannot_win(run, tmp_path):
    rows = planted.dated_posts()
    rows += [("2020-02-20", post) for post in planted.posts(3, [4])] + [("2020-02-21", "unseen")]
    random.Random(1).shuffle(rows)
    corpus = write(tmp_path / "posts.csv", ["date,text", *map(",".join, rows)])
    found = as_json("trends", run, corpus, time_column="date")
    assert found == as_json("trends", run, corpus, time_column="date", ranks=3, threads=2)

    adlda("infer", run, corpus, out=tmp_path / "mixes.npy")
    mixes, days = np.load(tmp_path / "mixes.npy"), np.array([day for day, _ in rows])
    assert found["periods"] == sorted(set(days))
    assert found["documents"] == [(days == day).sum() for day in found["periods"]]
    np.testing.assert_allclose(
        found["shares"], [mixes[days == day].mean(axis=0) for day in found["periods"]], atol=1e-6
    )
    strongest = found["bursts"][0]
    assert (strongest["period"], top_words(run)[strongest["topic"]][0]) == ("2020-02-14", "t2w0")
    assert {burst["period"] for burst in found["bursts"]} == {"2020-02-14"}
    assert "t2w0" in adlda("trends", run, corpus, time_column="date").stdout


@pytest.mark.parametrize(
    ("flag", "zone"),
    [("UTC", UTC), ("+08:00", timezone(timedelta(hours=8))), ("Europe/Berlin", ZoneInfo("Europe/Berlin"))],
)
def test_every_spelling_of_a_time_falls_in_its_hour(run, tmp_path, flag, zone):
    generator, times, hours = random.Random(1), [], []
    for _ in range(60):
        local = datetime.fromtimestamp(generator.randrange(10**9, 2 * 10**9), zone)
        there = local.astimezone(timezone(timedelta(minutes=generator.choice([-210, 0, 480]))))
        times += [
            there.isoformat(),
            f"{local.astimezone(UTC):%Y-%m-%dT%H:%M:%S}.123456Z",
            f"{local.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC",
            f"{there:%Y%m%dT%H%M%S%z}",
            f"{there:%a %b %d %H:%M:%S %z %Y}",
            f"{local:%Y-%m-%d %H:%M:%S}",
            f"{local:%Y/%-m/%-d %-H:%M}",
            f"{local:%Y年%-m月%-d日 %H:%M}",
            int(local.timestamp()),
            local.timestamp(),
            int(local.timestamp() * 1000),
        ]
        hours.append(f"{local:%Y-%m-%dT%H}:00")
    found = as_json("trends", run, dated(tmp_path, times), time_column="when", period="hour", time_zone=flag)
    assert (found["periods"], found["documents"]) == (sorted(hours), [11] * 60)


@pytest.mark.parametrize(
    ("period", "expected"),
    [("week", {"2019-12-30": 2, "2020-01-06": 1}), ("month", {"2019-12": 1, "2020-01": 2})],
)
def test_weeks_start_on_monday_and_months_on_the_first(run, tmp_path, period, expected):
    found = as_json(
        "trends",
        run,
        dated(tmp_path, ["2019年12月31日", "2020-01-05 23:59", "20200106"]),
        time_column="when",
        period=period,
    )
    assert dict(zip(found["periods"], found["documents"], strict=True)) == expected


@pytest.mark.parametrize(
    ("time", "cause"),
    [("3/4/2020", "ambiguous"), ("20-02-12", "ambiguous"), ("", "no time")]
    + [
        (time, "cannot be read")
        for time in ("2020-02-30", "2020-02-12 25:00", "2020-02-12 8:05 PM", "2020", "43873", "刚刚")
    ],
)
def test_a_time_that_cannot_be_read_names_its_line_and_the_spellings(run, tmp_path, time, cause):
    corpus = dated(tmp_path, ["2020-02-12", time])
    said = refusal("trends", run, corpus, time_column="when")
    assert f"{corpus}:3: " in said and cause in said and "2020年2月12日" in said
    assert as_json("trends", run, corpus, time_column="when", bad_records="empty")["documents"] == [1]


def test_an_unknown_zone_and_a_format_without_times_are_refused(run, corpus, tmp_path):
    assert "Asia/Shanghai" in refusal(
        "trends", run, dated(tmp_path, ["2020-02-12"]), time_column="when", time_zone="CST"
    )
    assert "no columns for --time-column" in refusal("trends", run, corpus, time_column="when")
