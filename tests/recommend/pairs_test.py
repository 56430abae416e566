"""Logs of pairs as users save them. In each, u1 has had items 101 and 102, and u2 has had 104."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from programs import adlda, json_lines, refusal, write

ITEMS = [str(number) for number in (1, 5, *range(101, 107))]
ROWS = [
    {"user_id": user, "item_id": item, "clicked": item != 103}
    for user, item in [("u1", 101), ("u1", 102), ("u1", 103), ("u2", 104)]
]
LOGS = {
    "pairs": "u1\t101\nu1\t102\nu2\t104",
    "titles": "Clicks, March\n\nUser;Item;Seconds\nu1;101;105\n;;\nu1;102;106\nu2;104;103",
    "other names": "Customer ID,articleId\nu1,101\nu1,102\nu2,104",
    "recbole": "user_id:token\titem_id:token\trating:float\nu1\t101\t5\nu1\t102\t1\nu2\t104\t5",
    "row ids": "id,user,video_id\n105,u1,101\n106,u1,102\n103,u2,104",
    "items past the header": "user,items\nu1,101,102\nu2,104",
    "a title and no header": "Seen in May\nu1,101\nu1,102\nu2,104",
    "rows cut short": "".join(f"u1,101,{rating}\n" for rating in [1, 5] * 10) + "u1,102,5\nu2,104",
    "no user": "user,item\nu1,101\nu1,102\nu2,104\n,105\n\\N,105\nNULL,105\nnan,105",
    "nested keys": "\n".join(
        json.dumps({"user": {"id": row["user_id"]}, "item": row["item_id"]}) for row in ROWS[:2] + ROWS[3:]
    ),
    "a null left out": "\n".join(map(json.dumps, [{"item_id": 105, "clicked": True}, *ROWS])),
    "item first": ",item,user\n0,101,u1\n1,102,u1\n2,104,u2",
    "floats": "user,item\nu1,101.0\nu1,102.0\nu2,104.0\nu2,",
    "other spellings": "u1,１０１\nu1,1.02E+02\nu2,104",
    "lines of items": "u1 101 999 102\nu2 104",
    "a cell of items": 'user,items\nu1,"[101, 102]"\nu2,[104]',
    "items between commas": "u1\t101,102\nu2\t104",
    "ratings": "u1::101::5::1000000100\nu1::102::1::1000000200\nu2::104::4::1000000300",
    "labels": "user_id,item_id,label\nu1,101,1\nu1,102,1\nu1,103,0\nu2,104,1",
    "labels without a header": "u1,101,1\nu1,102,1\nu1,103,0\nu2,104,1",
    "signs": "u1,101,1\nu1,102,1\nu1,103,-1\nu2,104,1",
    "kinds of items": "user,item,type\nu1,101,video\nu1,102,article\nu2,104,video",
    "events": "u1,101,click\nu1,102,click\nu2,104,click",
    "hive": "u1\x01101\nu1\x01102\nu2\x01104",
    "json lines": "\n".join(map(json.dumps, ROWS)),
    "json": json.dumps(ROWS, indent=1),
}


def sides(tmp_path):
    return {
        flag: write(tmp_path / flag, [json.dumps({"id": name, "topics": [[0, 1]]}) for name in ids])
        for flag, ids in [("for_", ["u1", "u2"]), ("from_", ITEMS)]
    }


def left_out(tmp_path, log, **flags):
    done = adlda("recommend", exclude=log, **sides(tmp_path), **flags)
    offered = {row["id"]: {match["id"] for match in row["matches"]} for row in json_lines(done.stdout)}
    return {user: sorted(set(ITEMS) - ids) for user, ids in offered.items()}, done.stderr


EXPECTED = {"u1": ["101", "102"], "u2": ["104"]}


@pytest.mark.parametrize("form", LOGS)
def test_each_form_leaves_out_the_same_pairs(tmp_path, form):
    found, said = left_out(tmp_path, write(tmp_path / "log", [LOGS[form]]))
    assert found == EXPECTED and said.count("users in") == 1 and ("warning" in said) == (form == "titles")


EVENTS = "u1,101,click\nu1,102,Like\nu1,103,dislike\nu2,104,click"


@pytest.mark.parametrize(
    ("log", "cause", "flags"),
    [
        ("reader,story\nu1,101\nu1,102\nu2,104", "'reader', 'story'", {"item_column": "story"}),
        ("a,b,c\n5,u1,101\n1,u1,102\n5,u2,104", "--user-column", {"user_column": "b", "item_column": "c"}),
        ("uid,user_id,item\n7,u1,101\n7,u1,102\n7,u2,104", "any of 'uid', 'user_id'", {"user_column": "user_id"}),
        ("2020-02-12,u1,101\n2020-02-12,u1,102\n2020-02-13,u2,104", "no header", {"user_column": 2, "item_column": 3}),
        ("user,item,action\n" + EVENTS, "'click', 'dislike', 'like'", {"events": "click,like"}),
        ("user,item,type\n" + EVENTS, "'type'", {"events": "click,like"}),
        ("u1,101\nu1,102\nu1,103,dislike\nu2,105,dislike\nu2,104", "column 3", {"event_column": 3, "events": ","}),
        ("read,u1,101\nstar,u1,102\nread,u2,104", "no header", {"user_column": 2, "item_column": 3}),
        ("u1,101,105,pv\nu1,102,106,buy\nu2,104,103,pv", "column 4", {"event_column": 4, "events": "pv,buy"}),
        (
            '{"user": "u1", "item": [101, 102]}\n' * 200
            + '{"user": "u2", "item": 104}\n{"user": "u2", "item": 105, "event": "hide"}',
            "'hide'",
            {"events": ","},
        ),
        (EVENTS, "--event-column 3", {"event_column": 3, "events": "click,like"}),
        ("user,item,label\n" + EVENTS, "--event-column label", {"event_column": "label", "events": "click,like"}),
        ('user,item,note\nu1,101,"a \\"b\\""\nu1,102,\nu2,104,', "--quoting", {"quoting": "backslash"}),
        (
            '{"who": "u1", "what": [101, 102]}\n{"who": "u2", "what": 104}',
            "'who', 'what'",
            {"user_column": "who", "item_column": "what"},
        ),
    ],
)
def test_an_ambiguous_log_is_refused_until_a_flag_decides(tmp_path, log, cause, flags):
    write(tmp_path / "log", [log])
    assert cause in refusal("recommend", exclude=tmp_path / "log", **sides(tmp_path))
    assert left_out(tmp_path, tmp_path / "log", **flags)[0] == EXPECTED


@pytest.mark.parametrize("flag", ["user_column", "item_column", "event_column", "events"])
@pytest.mark.parametrize("form", ["pairs", "labels", "json lines"])
def test_a_flag_that_names_no_column_is_an_error(tmp_path, form, flag):
    log = write(tmp_path / "log", [LOGS[form]])
    assert "column" in refusal("recommend", exclude=log, **sides(tmp_path), **{flag: "absent"})


def test_each_file_is_read_by_its_own_header_and_one_line_tells_how(tmp_path):
    for name, text in {
        "event=click/a": "user,item\nu1,101\n,105",
        "event=click/b": "item;user\n102;u1\n104;u2",
        "event=hide/a": "user,item\nu2,106",
    }.items():
        (tmp_path / "log" / name).parent.mkdir(parents=True, exist_ok=True)
        write(tmp_path / "log" / name, [text])
    told = "users in 'user', items in 'item', no times; 3 rows counted, 1 of other events, 1 without a user"
    assert left_out(tmp_path, tmp_path / "log", events="click") == (EXPECTED, f"{tmp_path}/log: {told}\n")


@pytest.mark.usefixtures("with_arrow")
def test_a_folder_of_parquet_parts(tmp_path):
    (tmp_path / "log").mkdir()
    for number, rows in enumerate([ROWS[:1], ROWS[1:]]):
        pq.write_table(pa.Table.from_pylist(rows), tmp_path / f"log/part-{number}")
    assert left_out(tmp_path, tmp_path / "log")[0] == EXPECTED


def test_a_log_that_matches_nothing_or_may_mean_two_things_is_warned_of(tmp_path):
    assert "names no candidate" in left_out(tmp_path, write(tmp_path / "log", ["u1,p101"]))[1]
    found, said = left_out(tmp_path, write(tmp_path / "log", ["u1 101 102", "u2 103 104"]))
    assert found == {"u1": ["101", "102"], "u2": ["103", "104"]} and "several items" in said


def test_a_misspelt_event_a_stray_line_and_a_part_without_its_header_are_named(tmp_path):
    log = write(tmp_path / "log.csv", ["user,item,event", EVENTS])
    assert "has the event 'liek'" in left_out(tmp_path, log, events="click,liek")[1]
    stray = write(tmp_path / "stray", ["# An export", LOGS["json lines"]])
    assert "stray:1: '# An export' is not a JSON object" in refusal("recommend", exclude=stray, **sides(tmp_path))
    (tmp_path / "parts").mkdir()
    write(tmp_path / "parts/a", ["item,user", "101,u1"])
    write(tmp_path / "parts/b", ["102,u1"])
    assert "b has none" in refusal("recommend", exclude=tmp_path / "parts", **sides(tmp_path))
