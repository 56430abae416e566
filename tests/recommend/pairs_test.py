"""Logs of pairs as users save them. In each, u1 has had items 101 and 102, and u2 has had 104."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from programs import adlda, json_lines, write

ITEMS = [str(number) for number in (1, 5, *range(101, 107))]
ROWS = [
    {"user_id": user, "item_id": item, "clicked": item != 103}
    for user, item in [("u1", 101), ("u1", 102), ("u1", 103), ("u2", 104)]
]
LOGS = {
    "pairs": "u1\t101\nu1\t102\nu2\t104",
    "titles": "Clicks, March\n\nUser;Item;Seconds\nu1;101;105\n;;\nu1;102;106\nu2;104;103",
    "other names": "reader,story\nu1,101\nu1,102\nu2,104",
    "item first": ",item,user\n0,101,u1\n1,102,u1\n2,104,u2",
    "floats": "user,item\nu1,101.0\nu1,102.0\nu2,104.0\nu2,",
    "other spellings": "u1,１０１\nu1,1.02E+02\nu2,104",
    "lines of items": "u1 101 999 102\nu2 104",
    "a cell of items": 'user,items\nu1,"[101, 102]"\nu2,[104]',
    "items between commas": "u1\t101,102\nu2\t104",
    "ratings": "u1::101::5::1000000100\nu1::102::1::1000000200\nu2::104::4::1000000300",
    "labels": "user_id,item_id,label\nu1,101,1\nu1,102,1\nu1,103,0\nu2,104,1",
    "labels without a header": "u1,101,1\nu1,102,1\nu1,103,0\nu2,104,1",
    "events": "u1,101,click\nu1,102,click\nu2,104,click",
    "hive": "u1\x01101\nu1\x01102\nu2\x01104",
    "json lines": "\n".join(map(json.dumps, ROWS)),
    "json": json.dumps(ROWS, indent=1),
}


def left_out(tmp_path, log):
    users, items = (
        write(tmp_path / name, [json.dumps({"id": name, "topics": [[0, 1]]}) for name in ids])
        for name, ids in [("users", ["u1", "u2"]), ("items", ITEMS)]
    )
    done = adlda("recommend", for_=users, from_=items, exclude=log)
    offered = {row["id"]: {match["id"] for match in row["matches"]} for row in json_lines(done.stdout)}
    return {user: sorted(set(ITEMS) - ids) for user, ids in offered.items()}, done.stderr


EXPECTED = ({"u1": ["101", "102"], "u2": ["104"]}, "")


@pytest.mark.parametrize("form", LOGS)
def test_each_form_leaves_out_the_same_pairs(tmp_path, form):
    assert left_out(tmp_path, write(tmp_path / "log", [LOGS[form]])) == EXPECTED


@pytest.mark.usefixtures("with_arrow")
def test_a_folder_of_parquet_parts(tmp_path):
    (tmp_path / "log").mkdir()
    for number, rows in enumerate([ROWS[:1], ROWS[1:]]):
        pq.write_table(pa.Table.from_pylist(rows), tmp_path / f"log/part-{number}")
    assert left_out(tmp_path, tmp_path / "log") == EXPECTED


def test_a_log_that_matches_nothing_or_may_mean_two_things_is_warned_of(tmp_path):
    assert "names no candidate" in left_out(tmp_path, write(tmp_path / "log", ["u1,p101"]))[1]
    found, said = left_out(tmp_path, write(tmp_path / "log", ["u1 101 102", "u2 103 104"]))
    assert found == {"u1": ["101", "102"], "u2": ["103", "104"]} and "several items" in said
