"""Delta tables. Text stands in for their Parquet parts, except where a real writer makes the table."""

import json

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake
from programs import refusal, tokenized, write


def add(path, **more):
    return {"add": {"path": path, **more}}


def remove(path):
    return {"remove": {"path": path}}


def delta_table(folder, log):
    (folder / "_delta_log").mkdir()
    for part in ("a", "b", "c c"):
        write(folder / part, [part[0]])
    for name, actions in log.items():
        version, _, kind = str(name).partition(".")
        write(folder / f"_delta_log/{version:0>20}.{kind or 'json'}", map(json.dumps, actions))
    return folder


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        ({0: [add("a")]}, "a"),
        ({0: [add("a"), add("b")], 1: [remove("a"), add("c%20c")]}, "bc"),
        ({0: [add("a")], 1: [add("a"), remove("a")]}, "a"),
        ({"2.checkpoint.0-0-0-0-0.json": [add("a"), remove("b")], 2: [{"commitInfo": {}}], 3: [add("c%20c")]}, "ac"),
        ({0: [add("a"), add("b", deletionVector={"storageType": "u"})], 1: [remove("b")]}, "a"),
    ],
)
def test_only_what_the_log_lists_is_read(tmp_path, log, expected):
    assert tokenized(delta_table(tmp_path, log)) == [[part] for part in expected]


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ({0: [add("a")], 1: [add("a", deletionVector={"storageType": "u"}), remove("a")]}, "deletion vector"),
        ({3: [add("a")]}, "lacks commit 0"),
        ({0: [add("a")], 2: [add("b")]}, "lacks commit 1"),
        ({0: [add("gone")]}, "gone is missing"),
        ({0: [add("s3://bucket/a")]}, "outside its folder"),
        ({0: [add("x/../../a")]}, "outside its folder"),
        ({"2.checkpoint.0-0-0-0-0.json": [{"sidecar": {"path": "x"}}]}, "sidecar"),
        ({0: [add("a"), {"protocol": {"minReaderVersion": 3, "readerFeatures": ["later"]}}]}, "'later'"),
        ({0: [add("a"), {"metaData": {"schemaString": "delta.columnMapping.physicalName"}}]}, "column mapping"),
    ],
)
def test_what_cannot_be_followed_is_refused_by_name(tmp_path, log, cause):
    assert cause in refusal("inspect", delta_table(tmp_path, log))


@pytest.mark.usefixtures("with_arrow")
def test_a_real_table_with_a_cleaned_log_gives_the_rows_that_its_writer_sees(tmp_path):
    for day in range(4):
        rows = {"text": [f"w{day}x{n}" for n in range(6)], "n": range(6), "day": [f"day {day % 2}:"] * 6}
        write_deltalake(tmp_path, pa.table(rows), mode="append", partition_by=["day"])
        DeltaTable(tmp_path).delete(f"n = {day}")
        if day == 2:
            DeltaTable(tmp_path).create_checkpoint()
    for commit in sorted(tmp_path.glob("_delta_log/*.json"))[:4]:
        commit.unlink()
    truth = DeltaTable(tmp_path).to_pyarrow_table().to_pylist()
    assert sorted(tokenized(tmp_path)) == sorted([row["text"]] for row in truth) and len(truth) < 20
    first = min(tmp_path.glob("day=*"))
    assert sorted(tokenized(first)) == sorted([row["text"]] for row in truth if row["day"] == "day 0:")
    assert tokenized(first, text_column="day", tokenizer="spaces")[0] == ["day", "0:"]
