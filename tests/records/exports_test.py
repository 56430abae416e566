"""Files as crawlers and warehouses export them."""

import bz2
import csv
import gzip
import io
import json
import pickle
import random
import shlex
import tarfile
import uuid
import zlib
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet as pq
import pytest
from programs import DATA, HAS_ARROW, adlda, as_json, command, execute, json_lines, refusal, tokenized, write

EXPORTS = DATA / "exports"
CASES = json.loads((EXPORTS / "cases.json").read_text())
needs_arrow = pytest.mark.usefixtures("with_arrow")

SPACES = {"tokenizer": "spaces"}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_the_exports_give_their_stated_results(case, monkeypatch):
    monkeypatch.chdir(EXPORTS)
    words = ["inspect", case["file"], *case["flags"]]
    if case.get("build") == "without Arrow" and HAS_ARROW:
        assert as_json(*words)["documents"] == pq.read_metadata(case["file"]).num_rows
    elif "expect" in case:
        assert as_json(*words).items() >= case["expect"].items()
    else:
        assert all(part in refusal(*words) for part in case["error"])


def random_documents(generator, count=30, letters="ab猫😀\"',;|{}[]:\\"):
    words = ["w" + "".join(generator.choices(letters, k=generator.randint(1, 4))) for _ in range(40)]
    return [generator.choices(words, k=generator.choice([0, 1, 5, 30])) for _ in range(count)]


def ids(run, *words, **flags):
    return [row["id"] for row in json_lines(adlda("infer", run, *words, **flags).stdout)]


@pytest.mark.parametrize("seed", range(3))
def test_json_in_any_layout_gives_its_records(tmp_path, seed):
    generator = random.Random(seed)
    documents = random_documents(generator, 30 if seed else 6000)  # The long one spans the reader's buffers.
    records = [{"tags": [{"a": "]"}], "post": {"Body": " ".join(words)}} for words in documents]
    wrapped = {"user": {"friends": [{"id": 1}], "note": '[{"'}, "data": {"list": records}, "total": [1]}
    layouts = [
        json.dumps(value, indent=indent, ensure_ascii=generator.random() < 0.5)
        for value in (records, wrapped)
        for indent in (None, 2)
    ]
    layouts += ["\n".join(json.dumps(record, indent=indent) for record in records) for indent in (None, 1)]
    layouts.append(json.dumps(records[:7]) + "\r\n" + json.dumps(records[7:]))
    for layout in layouts:
        assert tokenized(write(tmp_path / "posts.json", [layout]), text_column="post.body", **SPACES) == documents


@pytest.mark.parametrize("seed", range(3))
def test_tables_in_any_convention_give_their_rows(tmp_path, seed):
    documents = random_documents(random.Random(seed))
    texts = [" ".join(words) for words in documents]
    spark = [f'{n},"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"' for n, text in enumerate(texts)]
    assert tokenized(write(tmp_path / "spark.csv", ["id,text", *spark]), quoting="backslash", **SPACES) == documents
    hive = write(tmp_path / "000000_0", (f"{n}\x01" + (text or "\\N") for n, text in enumerate(texts)))
    assert tokenized(hive, format="csv", no_header=True, text_column=2, **SPACES) == documents
    plain = write(tmp_path / "plain.tsv", (f"{text}\t{n}" for n, text in enumerate(texts)))
    assert tokenized(plain, no_header=True, text_column=1, quoting="none", **SPACES) == documents
    for cells, header in [(["\n".join(words) for words in documents], []), (map(str, documents), [["n", "text"]])]:
        with (tmp_path / "pandas.csv").open("w", newline="") as file:
            csv.writer(file).writerows([*header, *enumerate(cells)])
        flags = {} if header else {"no_header": True, "text_column": 2}
        assert tokenized(tmp_path / "pandas.csv", **flags, **SPACES) == documents


def test_only_a_whole_list_of_quoted_words_is_unwrapped(tmp_path):
    texts = ["['a' 'b']", '["\\u732b", "\\ud83d\\ude00"]', "['a'] b", "[a, b]"]
    posts = write(tmp_path / "posts.jsonl", (json.dumps({"text": text}) for text in texts))
    assert tokenized(posts) == [["a", "b"], ["猫", "😀"], ["['a']", "b"], ["[a,", "b]"]]


def test_a_key_with_a_dot_comes_before_a_path(tmp_path):
    lines = ['{"a": {"b": "inner"}, "a.b": "own"}', '{"a.b": "own", "a": {"b": "inner"}}', '{"a": null}']
    assert tokenized(write(tmp_path / "posts.jsonl", lines), text_column="a.b") == [["own"], ["own"], []]


def test_each_file_is_a_document_named_by_its_path(run):
    assert ids(run, EXPORTS / "articles", format="files") == ["money/blank.txt", "money/rates.txt", "sport/match.txt"]


@pytest.mark.parametrize(
    ("name", "text", "flags", "expected"),
    [
        ("a.json", '[{"text": "a"},\n{"text": "b"}', {"bad_records": "empty"}, "a.json:3: the file ends inside"),
        ("a.json", '{"posts": [\n{"text": "a"},\n{"other": 1}]}', {}, "a.json:3: the object has no key 'text'"),
        ("a.json", '{"posts": [{"text": "a"}], "replies": [{"text": "b"}]}', {}, "more than one place"),
        ("a.json", '{"text": "a", "replies": [{"text": "b"}]}', {}, "more than one place"),
        ("a.json", '{"id": {"0": 1}, "text": {"0": "a"}}', {}, 'orient="records"'),
        ("a.json", '[[1, "a"]]', {}, "not a JSON object"),
        ("a.csv", "1;a b", {"no_header": True, "text_column": 1}, "--separator"),
        ("a.csv", "1,a b", {"no_header": True}, "the columns are 1 to 2"),
        ("a.csv", 'id,text\n1,"\\"a\\" b"', {}, "--quoting backslash"),
        ("a.txt", "1\ta", {"no_header": True}, "--format"),
        ("docword.a", "2\n2\n2\n1 x 1\n2 1 1", {"bad_records": "empty"}, "docword.a:4"),
    ],
)
def test_what_is_ambiguous_or_damaged_is_refused(tmp_path, name, text, flags, expected):
    assert expected in refusal("inspect", write(tmp_path / name, [text]), **flags)


def test_a_huge_array_is_streamed_and_a_huge_object_is_refused_with_the_remedy(tmp_path):
    array = b"[" + b",".join([b'{"text": "a", "pad": "' + b"x" * 10_000 + b'"}'] * 7000) + b"]"
    (tmp_path / "array.json.gz").write_bytes(gzip.compress(array, 1))
    assert as_json("inspect", tmp_path / "array.json.gz")["documents"] == 7000
    (tmp_path / "object.json.gz").write_bytes(gzip.compress(b'{"posts":' + array + b"}", 1))
    assert "jq -c" in refusal("inspect", tmp_path / "object.json.gz")


@pytest.mark.parametrize(
    ("name", "data", "flags"),
    [
        ("a.txt", b"t0w0\nt0w1 \xff\nt0w0\n", {}),
        ("a.txt", b"t0w0\nt0w1 \x81\nt0w0\n", {"encoding": "gb18030"}),
        ("a.plda", b"t0w0 1\nt0w1 1 t0w2 x\nt0w0 1\n", {}),
        ("a.csv", b"id,text\n1,t0w0\n2,t0w1,more\n3,t0w0\n", {}),
        ("a.csv", b'id,text\n1,t0w0\n2,"t0w1\n\xff"\n3,t0w0\n', {}),
        ("a.csv", b'id,text\n1,t0w0\n2,"t0w1\n3,t0w0\n', {}),
        ("a.json", b'{"text": "t0w0"}\n{"text": "t0w1\n{"text": "t0w0"}\n', {}),
        ("a.json", b'[{"text": "t0w0"}, null, {"text": "t0w0"}]', {}),
    ],
)
def test_a_bad_record_can_keep_its_row(run, tmp_path, name, data, flags):
    (tmp_path / name).write_bytes(data)
    adlda("infer", run, tmp_path / name, status=2, **flags)
    done = adlda("infer", run, tmp_path / name, bad_records="empty", **flags)
    rows = json_lines(done.stdout)
    assert [(row["known"], "error" in row) for row in rows] == [(1, False), (0, True), (1, False)]
    assert done.stderr.count("1 record could not be read") == 1 and rows[1]["error"] in done.stderr


def test_a_file_that_is_no_text_is_named_for_what_it_is(tmp_path):
    np.save(tmp_path / "array.npy", np.eye(2))
    (tmp_path / "frame").write_bytes(pickle.dumps(["some", "words"], 4))
    with tarfile.open(tmp_path / "posts.tar.gz", "w:gz") as archive:
        archive.addfile(tarfile.TarInfo("posts.txt"), io.BytesIO())
    (tmp_path / "part.gz").write_bytes(gzip.compress((EXPORTS / "posts.snappy.parquet").read_bytes()))
    for name, kind in [("array.npy", "NumPy"), ("frame", "pickle"), ("posts.tar.gz", "tar"), ("part.gz", "Parquet")]:
        for encoding in ("utf-8", "gb18030"):
            assert kind in refusal("inspect", tmp_path / name, encoding=encoding).split(" is ")[1]


@needs_arrow
@pytest.mark.parametrize("compression", ["snappy", "zstd"])
def test_parquet_parts_give_their_rows(run, tmp_path, compression):
    documents = random_documents(random.Random(1), 9000)
    texts = [" ".join(words) or None for words in documents]
    table = pa.table(
        {
            "other": [[0.5]] * len(texts),
            "ID": [2**60 + n for n in range(len(texts))],
            "text": texts,
            "large": pa.array(texts, pa.large_string()),
            "coded": pa.array(texts).dictionary_encode(),
            "words": documents,
            "post": [text and {"n": 1, "body": text} for text in texts],
        }
    )
    pq.write_table(table[:5000], tmp_path / "part-0.parquet", compression=compression, row_group_size=3000)
    pq.write_table(table[5000:], tmp_path / "part-1", compression=compression)
    (tmp_path / "_SUCCESS").touch()
    for column in ("text", "large", "coded", "words", "post.body"):
        assert tokenized(tmp_path, text_column=column) == documents
    assert ids(run, tmp_path) == [str(2**60 + n) for n in range(len(texts))]
    assert "no column is named 'body'" in refusal("inspect", tmp_path, text_column="body")
    assert "is nested" in refusal("inspect", tmp_path, text_column="post")


@needs_arrow
def test_damaged_parquet_never_crashes(tmp_path):
    generator, intact = random.Random(1), (EXPORTS / "posts.snappy.parquet").read_bytes()
    for _ in range(40):
        data = bytearray(intact)
        data[generator.randrange(len(data))] ^= 1 << generator.randrange(8)
        (tmp_path / "a.parquet").write_bytes(data)
        assert execute(command("inspect", tmp_path / "a.parquet"), None).returncode in (0, 2)
    (tmp_path / "a.parquet").write_bytes(intact[:-9])
    assert "cannot be read as Parquet" in refusal("inspect", tmp_path / "a.parquet")


@needs_arrow
def test_sparks_times_are_utc_and_doubles_and_uuids_are_read(run, tmp_path):
    time, name = datetime(2020, 2, 12, 20, 5, tzinfo=UTC), uuid.UUID(bytes=bytes(range(128, 144)))
    columns = {
        "text": ["t0w0"],
        "int96": [time],
        "double": [time.timestamp() * 1000],
        "id": pa.array([name.bytes], pa.uuid()),
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    for column in ("int96", "double"):
        found = as_json("trends", run, tmp_path / "a.parquet", time_column=column, time_zone="Asia/Shanghai")
        assert found["periods"] == ["2020-02-13"]
    assert ids(run, tmp_path / "a.parquet") == [str(name)]


def test_a_folder_gives_each_post_once(tmp_path):
    for name in ("0212/part-0", "0212/part-1._COPYING_"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        write(tmp_path / name, [name])
    (tmp_path / "latest").symlink_to("0212")
    (tmp_path / "0212/up").symlink_to("..")
    adlda("prepare", tmp_path, out=tmp_path / "all.corpus")
    assert tokenized(tmp_path) == tokenized(tmp_path / "all.corpus") == [["0212/part-0"]]


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress])
def test_padding_and_a_pipe_that_drips_change_nothing(tmp_path, compress):
    (tmp_path / "a").write_bytes(compress(b"a\n") + bytes(300_000) + compress(b"b\n") + bytes(512))
    assert tokenized(tmp_path / "a") == [["a"], ["b"]]
    dripping = f"(head -c 1 a; sleep 0.2; tail -c +2 a) | {shlex.join(command('tokenize', '-'))}"
    assert execute(["bash", "-c", dripping], cwd=tmp_path).stdout == "a\nb\n"
    (tmp_path / "a").write_bytes(compress(b"a\n") + b"\0junk")
    assert "corrupt" in refusal("inspect", tmp_path / "a")


def test_hadoops_formats_are_named(tmp_path):
    pyarrow.orc.write_table(pa.table({"text": ["a b"]}), str(tmp_path / "000000_0"))
    (tmp_path / "part.deflate").write_bytes(zlib.compress(b"a b\n"))
    (tmp_path / "part.snappy").write_bytes(b"\0\0\0\4\0\0\0\6\4\x0ca b\n")
    for name, kind in [("000000_0", "an ORC file"), ("part.deflate", "deflate codec"), ("part.snappy", "snappy codec")]:
        assert kind in refusal("inspect", tmp_path / name)
    assert tokenized(write(tmp_path / "a.txt", ["ORCHID x"])) == [["ORCHID", "x"]]


@pytest.mark.parametrize("text", ["alpha\nbeta\tgamma", "alpha\tbeta\ngamma", "a\nb\tc\nd\ne\tf"])
def test_a_quoted_tsv_cell_with_a_line_break_and_a_tab_is_one_post(tmp_path, text):
    with (tmp_path / "a.tsv").open("w", newline="") as file:
        csv.writer(file, delimiter="\t").writerows([("id", "text"), (1, text), (2, "last")])
    assert tokenized(tmp_path / "a.tsv") == [text.split(), ["last"]]
