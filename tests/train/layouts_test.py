"""Ranks and threads only execute the work, so no mix of them changes a result."""

import csv
import gzip
import json
import random

import chinese
import pytest
from programs import adlda, command, execute, model_bytes, train

LAYOUTS = [{"threads": 5}, {"ranks": 3, "threads": 2}]
NAMES = ["甄嬛传", "琅琊榜"]


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    """Raw posts with copies, repeated sentences, line breaks, labels and groups, in parts of several kinds."""
    folder, generator = tmp_path_factory.mktemp("parts"), random.Random(1)
    sentences = chinese.posts(9000, NAMES)
    texts = [f"{own}。{generator.choice(sentences[:300])}" + "\n“好”" * (len(own) % 2) for own in sentences]
    texts += generator.sample(texts, 600)
    rows = [
        {"id": f"p{row}", "user": f"u{row % 700}", "date": f"2020-02-{1 + row % 9:02}", "text": text}
        | {"label": "球" if "足球" in text else "其他"}
        for row, text in enumerate(texts)
    ]
    with (folder / "a.csv").open("w") as plain, gzip.open(folder / "b.csv.gz", "wt") as packed:
        for file, own in ((plain, rows[:4000]), (packed, rows[4000:7000])):
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(own)
    (folder / "c.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows[7000:]))
    return folder


@pytest.mark.parametrize(
    "flags", [{}, {"group_by": "user", "algorithm": "batch-vb"}, {"label_column": "label", "algorithm": "mixture"}]
)
def test_training_gives_the_same_bytes(parts, tmp_path, flags):
    def result(name, **layout):
        mixes = tmp_path / f"{name}.jsonl"
        run = train(parts, tmp_path / name, topics=12, shards=7, sweeps=12, doc_topics=mixes, **flags, **layout)
        return model_bytes(run), mixes.read_text()

    alone = result("alone", threads=1)
    assert all(name.encode() in alone[0] for name in NAMES)
    for number, layout in enumerate(LAYOUTS):
        assert result(str(number), **layout) == alone


def test_using_a_model_gives_the_same_bytes(parts, tmp_path):
    run = train(parts, tmp_path / "run", topics=12, sweeps=12)
    for words, flags in (
        (["infer"], {}),
        (["infer"], {"group_by": "user"}),
        (["trends"], {"time_column": "date", "json": True}),
    ):
        alone = adlda(*words, run, parts, threads=1, **flags).stdout
        assert len(alone) > 1000
        for layout in LAYOUTS:
            assert adlda(*words, run, parts, **flags, **layout).stdout == alone


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_bad_row_that_another_rank_parses_names_its_line(tmp_path, layout):
    rows = ["id,text", *(f'{row},"w{row}\nx"' for row in range(5000))]
    rows[4001] = "4000,a,b"
    (tmp_path / "a.csv").write_text("\n".join(rows))
    done = execute(command("tokenize", tmp_path / "a.csv", tokenizer="spaces", **layout), 2)
    assert "a.csv:8002: the row has more cells" in done.stderr
    assert done.stdout == "".join(f"w{row} x\n" for row in range(4000))


@pytest.mark.memory
@pytest.mark.parametrize("row", ["1,a short row of text", '1,5" disk, text'])
def test_reading_ahead_takes_no_more_memory_for_a_longer_file(tmp_path, row):
    def peak(rows):
        (tmp_path / "a.csv").write_text("id,text\n" + "1,a few first rows\n" * 2000 + f"{row}\n" * rows)
        line = command("tokenize", tmp_path / "a.csv", tokenizer="spaces", bad_records="empty", threads=2)
        return int(execute(["/usr/bin/time", "-f", "%M", *line]).stderr.split()[-1])

    rows = 10_000 if '"' in row else 800_000
    assert peak(5 * rows) < peak(rows) + 15_000


def test_text_that_is_spooled_to_disk_gives_the_same_bytes(tmp_path):
    corpus = tmp_path / "posts.txt"
    corpus.write_text("".join(f"{post}{'。' * 150}\n" for post in chinese.posts(20_000, NAMES)))
    assert corpus.stat().st_size > 2 * (4 << 20)  # Two threads keep no more in memory, and five keep it all.
    runs = [train(corpus, tmp_path / str(n), topics=5, shards=2, sweeps=2, threads=n) for n in (1, 2, 5)]
    assert len(set(map(model_bytes, runs))) == 1
