import random
import re
from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime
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
    [
        ("UTC", UTC),
        ("+08:00", timezone(timedelta(hours=8))),
        ("Europe/Berlin", ZoneInfo("Europe/Berlin")),
        ("Africa/Cairo", ZoneInfo("Africa/Cairo")),
    ],
)
def test_every_spelling_of_a_time_falls_in_its_hour(run, tmp_path, flag, zone):
    generator, times, hours = random.Random(1), [], []
    for _ in range(60):
        local = datetime.fromtimestamp(generator.randrange(10**9, 17 * 10**8), zone)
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
            int(local.timestamp()) * 10**6,
            format_datetime(there),
            f"{there:%a %b %d %Y %H:%M:%S GMT%z} (Some Time)",
            f"{local:%B %-d, %Y %-I:%M %p}",
            f"{local:%d-%b-%Y %H:%M}",
            f"{local:%Y-%m-%d %I:%M:%S %p}",
            f"{local:%Y-%m-%dT%H}",
            f"{local:%Y%m%d%H}",
            f"{local:%Y%m%d%H%M}",
            f"{local:%Y%m%d%H%M%S}",
            f"{there:%Y%m%dT%H%M%z}",
            f"{local.astimezone(UTC):%Y-%m-%dt%H:%M:%S},5z",
        ]
        hours.append(f"{local:%Y-%m-%dT%H}:00")
    found = as_json("trends", run, dated(tmp_path, times), time_column="when", period="hour", time_zone=flag)
    assert (found["periods"], found["documents"]) == (sorted(hours), [len(times) // 60] * 60)


@pytest.mark.parametrize(
    ("period", "expected"),
    [
        ("week", {"2019-12-30": 2, "2020-01-06": 1}),
        ("month", {"2019-12": 1, "2020-01": 2}),
        ("year", {"2019": 1, "2020": 2}),
    ],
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
    [(time, "ambiguous.*--time-format") for time in ("3/4/2020", "20-02-12", "2/12/20", "200212")]
    + [(time, "no year.*--year") for time in ("02月12日 08:15", "02-12 08:15", "Feb 12 08:15")]
    + [
        (time, "no post can have")
        for time in ("9999-12-31", "2202-02-12", "0001-01-01", "1970-01-01", "0", "4000000000")
    ]
    + [(time, "cannot be read.*2020年2月12日") for time in ("2020-02-30", "2020-02-12 25:00", "2020-043", "刚刚")]
    + [("", "no time"), ("43873.5", "spreadsheet.*--time-format"), ("1.58E+12", "rounded")]
    + [("Wed Feb 12 08:05:00 CST 2020", "ambiguous.*--time-zone")],
)
def test_a_time_that_cannot_be_read_names_its_line_and_the_spellings(run, tmp_path, time, cause):
    corpus = dated(tmp_path, ["2020-02-12", time])
    said = refusal("trends", run, corpus, time_column="when", period="hour")
    assert f"{corpus}:3: " in said and re.search(cause, said)
    assert as_json("trends", run, corpus, time_column="when", period="hour", bad_records="empty")["documents"] == [1]


def test_an_unknown_zone_and_a_format_without_times_are_refused(run, corpus, tmp_path):
    assert "Asia/Shanghai" in refusal(
        "trends", run, dated(tmp_path, ["2020-02-12"]), time_column="when", time_zone="CST"
    )
    assert "no columns for --time-column" in refusal("trends", run, corpus, time_column="when")


@pytest.mark.parametrize(
    ("times", "flags", "expected"),
    [
        (["2020-02-11T24:00:00", "2016-12-31T23:59:60Z"], {}, ["2016-12-31T23", "2020-02-12T00"]),
        (
            ["2020-02", "2020年3月", "Apr 2020", "2021"],
            {},
            ["2020-02-01T00", "2020-03-01T00", "2020-04-01T00", "2021-01-01T00"],
        ),
        (["Tue Jun 02 20:10:05 PDT 2009"], {}, ["2009-06-03T03"]),
        (["Wed Feb 12 08:05:00 CST 2020"], {"time_zone": "Asia/Shanghai"}, ["2020-02-12T08"]),
        (["2024-07-01T18:00Z"], {"time_zone": "Asia/Almaty"}, ["2024-07-01T23"]),
        (["2020年2月12日 下午3:05", "２０２０／２／１３"], {}, ["2020-02-12T15", "2020-02-13T00"]),
        (["25/02/2020 08:05", "03/04/2020"], {}, ["2020-02-25T08", "2020-04-03T00"]),
        (["11/15/2019 12:10:00 AM", "12/1/2019 12:10 PM"], {}, ["2019-11-15T00", "2019-12-01T12"]),
        (["3/4/2020 1:02:03 PM"], {"time_format": "%m/%d/%Y %I:%M:%S %p"}, ["2020-03-04T13"]),
        (["3/4/20 17:00", "4/4/20"], {"time_format": "%d/%m/%y"}, ["2020-04-03T17", "2020-04-04T00"]),
        (["3.4.2020 08:00:00.5+0100"], {"time_format": "%d.%m.%Y %H:%M:%S.%f%z"}, ["2020-04-03T07"]),
        (["43873.34375"], {"time_format": "spreadsheet"}, ["2020-02-12T08"]),
        (
            ["01月03日 23:53", "02-12 08:15", "2019-05-01"],
            {"year": 2020},
            ["2019-05-01T00", "2020-01-03T23", "2020-02-12T08"],
        ),
    ],
)
def test_these_times_fall_in_these_hours(run, tmp_path, times, flags, expected):
    found = as_json("trends", run, dated(tmp_path, times), time_column="when", period="hour", **flags)
    assert found["periods"] == [f"{hour}:00" for hour in expected]


def test_a_time_with_an_offset_falls_on_its_own_day_unless_a_zone_is_given(run, tmp_path):
    corpus = dated(tmp_path, ["2020-02-12T01:00+08:00", "2020-02-12T23:00-05:00", "Wed Feb 12 01:00:00 CST 2020"])
    assert as_json("trends", run, corpus, time_column="when")["periods"] == ["2020-02-12"]
    placed = as_json("trends", run, corpus, time_column="when", time_zone="Asia/Shanghai")
    assert placed["periods"] == ["2020-02-12", "2020-02-13"]


def test_dates_in_both_orders_are_refused(run, tmp_path):
    assert "another order" in refusal("trends", run, dated(tmp_path, ["25/02/2020", "02/26/2020"]), time_column="when")


@pytest.mark.parametrize(
    ("time", "pattern", "expected"),
    [
        ("Wed Feb 12 20:05:00 UTC 2020", "%a %b %d %H:%M:%S %Z %Y", "2020-02-13T04:00"),
        ("2020-06-3 10", "%Y-%W-%w %H", "2020-02-12T10:00"),
        ("2020.043 10", "%Y.%j %H", "2020-02-12T10:00"),
        ("2020-W07", "%Y-W%V", "ISO weeks"),
        ("2020-07", "%Y-%W", "needs a weekday"),
        ("1581494700 +0800", "%s %z", "takes nothing beside it"),
        ("2020-02-12 08:05 PM", "%F %H:%M %p", "%p counts only with %I"),
        ("Thu 2020-02-12", "%a %F", "weekday that it names"),
        ("2020-02-12 13", "%F %d", "twice"),
    ],
)
def test_each_field_of_a_time_format_counts_or_is_refused(run, tmp_path, time, pattern, expected):
    posts = write(tmp_path / "a.tsv", ["text\ttime", f"t0w0\t{time}"])
    flags = {"time_column": "time", "time_format": pattern, "time_zone": "Asia/Shanghai", "period": "hour"}
    if expected.startswith("2020"):
        assert as_json("trends", run, posts, **flags)["periods"] == [expected]
    else:
        assert expected in refusal("trends", run, posts, **flags)


def test_missing_zone_files_are_named(run, tmp_path, monkeypatch):
    monkeypatch.setenv("TZDIR", str(tmp_path))
    posts = write(tmp_path / "a.tsv", ["text\ttime", "t0w0\t1581494700"])
    assert "install tzdata" in refusal("trends", run, posts, time_column="time", time_zone="Asia/Tokyo")
