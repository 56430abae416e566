"""Python and the command read Parquet alike, whichever Arrow decodes it."""

import uuid
from datetime import UTC, date, datetime
from decimal import Decimal

import pandas as pd
import programs
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable, write_deltalake

import adlda

LATE = datetime(2020, 2, 12, 20, 5, tzinfo=UTC)
LONG = "a-string-that-no-view-holds-itself"
CELLS = {
    "int8": (pa.array([-3], pa.int8()), "-3"),
    "uint64": (pa.array([2**64 - 1], pa.uint64()), str(2**64 - 1)),
    "double": (pa.array([4470000000001.0]), "4470000000001"),
    "float": (pa.array([0.5], pa.float32()), "0.5"),
    "nan": (pa.array([float("nan")]), ""),
    "bool": (pa.array([True]), "true"),
    "null": (pa.array([None]), ""),
    "id as decimal": (pa.array([Decimal(10**30 + 1)], pa.decimal128(38, 2)), str(10**30 + 1)),
    "fraction": (pa.array([Decimal("-0.05")], pa.decimal128(5, 2)), "-0.05"),
    "binary": (pa.array([b"ball"], pa.large_binary()), "ball"),
    "short view": (pa.array(["ball"], pa.string_view()), "ball"),
    "long view": (pa.array([LONG], pa.string_view()), LONG),
    "uuid": (pa.array([bytes(range(16))], pa.binary(16)), str(uuid.UUID(bytes=bytes(range(16))))),
    "dictionary": (pa.array(["ball"]).dictionary_encode(), "ball"),
    "list": (pa.array([["a", None, "b"]], pa.large_list(pa.string())), "a b"),
    "fixed list": (pa.array([[1, 2]], pa.list_(pa.int32(), 2)), "1 2"),
    "date": (pa.array([date(2020, 2, 12)]), "2020-02-12"),
    "naive": (pa.array([LATE.replace(tzinfo=None)], pa.timestamp("ms")), "2020-02-12 20:05:00"),
    "zoned": (pa.array([LATE], pa.timestamp("ns", "Asia/Shanghai")), "2020-02-13 04:05:00+08:00"),
}


def written(path, columns, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path, **options)
    return path


@pytest.mark.usefixtures("with_arrow")
@pytest.mark.parametrize("kind", CELLS)
def test_a_cell_is_read_as_a_text_file_would_have_it(model, tmp_path, kind):
    cell, text = CELLS[kind]
    gap = cell[:0] if kind == "fixed list" else pa.nulls(1, cell.type)
    path = written(tmp_path / "000000_0", {"other": [b"\xff"] * (1 + len(gap)), "text": pa.chunked_array([gap, cell])})
    expected = [[]] * len(gap) + [text.split()]
    assert model.tokenize(path) == programs.tokenized(path, tokenizer="spaces") == expected


def test_a_folder_is_listed_as_the_command_lists_it(model, tmp_path):
    for name in ("part-0", "_temporary/0/part-0", ".hive-staging_1/part-0"):
        written(tmp_path / "spark" / f"{name}.parquet", {"text": [name]})
    assert model.tokenize(tmp_path / "spark") == [["part-0"]]
    for text in ("old", "new"):
        write_deltalake(tmp_path / "delta", pa.table({"text": [text]}), mode="overwrite")
    DeltaTable(tmp_path / "delta").create_checkpoint()
    assert model.tokenize(tmp_path / "delta") == [["new"]]


def test_many_large_parts_keep_their_order_on_several_threads(model, tmp_path):
    texts = [f"t0w{n % 9} n{n}" for n in range(60_000)]
    for part in range(6):
        written(tmp_path / f"part-{part}.parquet", {"text": texts[10_000 * part :][:10_000]})
    assert model.__copy__().set_params(n_jobs=4).tokenize(tmp_path) == [text.split() for text in texts]


def test_sparks_times_and_partitions_reach_trends_and_a_live_index(model, tmp_path):
    options = {"use_deprecated_int96_timestamps": True, "store_schema": False}
    path = written(tmp_path / "int96", {"text": ["t0w0"], "t": [LATE]}, **options)
    assert model.trends(path, "t", time_zone="Asia/Shanghai").documents.index[0].day == 13
    posts = pd.DataFrame({"id": [1, 2], "text": ["t0w0", "t0w0 t0w1"], "date": ["2020-02-12", "2020-02-14"]})
    posts.to_parquet(tmp_path / "table", partition_cols=["date"])
    live = adlda.Recommender(model, time_column="date").add(tmp_path / "table").expire("2020-02-13")
    live.click(written(tmp_path / "clicks", {"user": ["u"], "item": [2]}))
    assert live.recommend(["t0w0"])["id"].tolist() == ["2"] and live.recommend(users=["u"]).empty


def test_a_damaged_page_or_a_part_without_text_is_refused(model, tmp_path):
    plain = {"compression": "none", "use_dictionary": False, "write_statistics": False}
    path = written(tmp_path / "a.parquet", {"text": ["ball"]}, write_page_checksum=True, **plain)
    path.write_bytes(path.read_bytes().replace(b"ball", b"bell", 1))
    with pytest.raises(ValueError, match="cannot be read as Parquet"):
        model.tokenize(path)
    written(path, {"text": ["ball"]})
    written(tmp_path / "b.parquet", {"content": ["bank"]})
    with pytest.raises(ValueError, match=r"b\.parquet.*no column is named 'text', only 'content'"):
        model.tokenize(tmp_path)
