import bz2
import csv
import gzip
import io
import json
import lzma
import math
import random
import resource
import subprocess
from collections import Counter

import pytest
from programs import (
    DATA,
    adlda,
    as_json,
    command,
    counts,
    execute,
    json_lines,
    model_bytes,
    refusal,
    tokenized,
    train,
    write,
)

CASES = json.loads((DATA / "cases/cases.json").read_text())
FORMATS = ["tokens", "plda", "vw", "ldac", "uci", "mm", "mallet", "csv", "tsv", "jsonl"]
COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda data: subprocess.run(["zstd"], input=data, capture_output=True, check=True).stdout,
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_the_cases_give_their_stated_results(case):
    words = ["inspect", DATA / "cases" / case["file"], *case["flags"]]
    if "expect" in case:
        assert as_json(*words).items() >= case["expect"].items()
    else:
        assert all(part in refusal(*words) for part in case["error"])


def written_as(name, documents, words, generator):
    bags = [Counter(document) for document in documents]
    triples = [f"{d + 1} {words.index(w) + 1} {n}" for d, bag in enumerate(bags) for w, n in bag.items()]
    if name in ("csv", "tsv"):
        text = io.StringIO()
        table = csv.writer(text, delimiter="\t" if name == "tsv" else generator.choice(",;"), lineterminator="\n")
        table.writerows([["Export"], [], ["ID", generator.choice(["text", " Text "]), "note"]])
        table.writerows(
            [d + 1, generator.choice(" \n").join(document), 'a "b", c'] for d, document in enumerate(documents)
        )
        return text.getvalue().split("\n")[:-1]
    return {
        "tokens": [generator.choice([" ", "\t", "\u3000", "  "]).join(document) for document in documents],
        "plda": ["# a comment", *(" ".join(f"{w} {n}" for w, n in bag.items()) for bag in bags)],
        "vw": ["1 |space " + " ".join(f"{w}:{n}" for w, n in bag.items()) for bag in bags],
        "ldac": [" ".join([str(len(bag)), *(f"{words.index(w)}:{n}" for w, n in bag.items())]) for bag in bags],
        "uci": [len(bags), len(words), len(triples), *triples],
        "mm": [
            "%%MatrixMarket matrix coordinate real general",
            "% c",
            f"{len(bags)} {len(words)} {len(triples)}",
            *triples,
        ],
        "mallet": [" ".join([str(d + 1), "label", *document]) for d, document in enumerate(documents)],
        "jsonl": [
            json.dumps({"a": {"text": 1}, "Text": " ".join(d)}, ensure_ascii=generator.random() < 0.5)
            for d in documents
        ],
    }[name]


@pytest.mark.parametrize("seed", range(6))
def test_a_random_corpus_gives_one_model_in_every_format_however_it_is_saved(tmp_path, seed):
    generator = random.Random(seed)
    words = sorted({"".join(generator.choices("ab猫上😀\"',;#=7\\", k=generator.randint(2, 4))) for _ in range(40)})
    documents = [generator.choices(words, k=generator.choice([0, 1, 5, 30])) for _ in range(40)]
    vocabulary = write(tmp_path / "vocabulary", words)
    models = set()
    for name in FORMATS:
        end = generator.choice(["\n", "\r\n", "\r"])
        text = "".join(f"{line}{end}" for line in written_as(name, documents, words, generator))
        data = text.encode(generator.choice(["utf-8", "utf-8-sig", "utf-16"]))
        suffix = generator.choice([None, *COMPRESSORS])
        path = tmp_path / f"corpus.{generator.choice([name, name.upper()])}{'.' + suffix if suffix else ''}"
        path.write_bytes(COMPRESSORS[suffix](data) if suffix else data)
        flags = {"tokenizer": "spaces", "topics": 3, "sweeps": 3, "shards": 3, "doc_topics": tmp_path / "mixes"}
        run = train(path, tmp_path / name, vocabulary=vocabulary, **flags)
        models.add(model_bytes(run))
        rows = [(row["id"], row["known"]) for row in json_lines((tmp_path / "mixes").read_text())]
        assert rows == [(str(d + 1), len(document)) for d, document in enumerate(documents)], name
    assert len(models) == 1


def word_totals(tmp_path, corpus, **flags):
    run = train(corpus, tmp_path / f"run{len(list(tmp_path.iterdir()))}", topics=1, sweeps=1, **flags)
    return {word: count for (word, _), count in counts(run).items()}


def test_gensims_four_formats_give_the_same_counts(tmp_path):
    samples = DATA / "samples"
    expected = Counter(" ".join((samples / "docs.txt").read_text().splitlines()[:11]).split())
    assert word_totals(tmp_path, samples / "gensim.mallet") == expected
    for name, vocabulary in [("lda-c", "lda-c.vocab"), ("uci", "uci.vocab"), ("mm", "dict.txt")]:
        assert (
            word_totals(tmp_path, samples / f"gensim.{name}", vocabulary=samples / f"gensim.{vocabulary}") == expected
        )


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_joined_streams_are_read_whole_and_damaged_ones_refused(tmp_path, corpus, suffix):
    data, path = COMPRESSORS[suffix](corpus.read_bytes()), tmp_path / f"posts.{suffix}"
    path.write_bytes(data + data)
    assert as_json("inspect", path) == as_json("inspect", corpus, corpus)
    path.write_bytes(COMPRESSORS[suffix](b""))
    assert as_json("inspect", path)["documents"] == 0
    middle = len(data) // 2
    for damaged in (data[:middle], data[:-3], data[:middle] + bytes([data[middle] ^ 4]) + data[middle + 1 :]):
        path.write_bytes(damaged)
        assert path.name in refusal("inspect", path)
    for size in (1, 3, 5, 9):  # In a later stream's header.
        for damaged in (data[:size], data[: size - 1] + bytes([data[size - 1] ^ 0x48]) + data[size:]):
            path.write_bytes(data + damaged)
            done = adlda("inspect", path, json=True, status=None)
            # Some bytes of a header, such as gzip's time, mean nothing.
            assert path.name in done.stderr or json.loads(done.stdout) == as_json("inspect", corpus, corpus)


def test_files_folders_and_standard_input_are_read_in_order(tmp_path, run):
    (tmp_path / "days/b").mkdir(parents=True)
    for name, lines in {"b/2.txt": ["x y z"], "a.csv": ["text", "x y"], ".hidden": ["x"]}.items():
        write(tmp_path / "days" / name, lines)
    rows = json_lines(adlda("infer", run, tmp_path / "days", "-", stdin="x").stdout)
    assert [(row["id"], row["unknown"]) for row in rows] == [("1", 2), ("2", 3), ("3", 1)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", '{"id": 9223372036854775809, "text": "x"}\n{"ID": 123456789012345678901234, "text": ["x"]}'),
        ("a.csv", "id,text\n9223372036854775809,x\n123456789012345678901234,x"),
        ("a.vw", "'9223372036854775809 | x\n1 123456789012345678901234| x"),
    ],
)
def test_long_ids_come_out_as_they_went_in(tmp_path, run, name, text):
    rows = json_lines(adlda("infer", run, write(tmp_path / name, [text])).stdout)
    assert [row["id"] for row in rows] == ["9223372036854775809", "123456789012345678901234"]


def test_quotes_in_unquoted_tables_stay_text(tmp_path):
    lines = ["id\ttext", '1\t"open', "2\tplain", '3\tsize 5"', '4\t"so" he said', '5\t"two', 'lines"']
    assert as_json("inspect", write(tmp_path / "a.tsv", lines))["documents"] == 5
    assert as_json("inspect", write(tmp_path / "a.csv", ["id,text", '1,a 5" disk', "2,b"]))["tokens"] == 4


@pytest.mark.parametrize(
    "lines",
    [
        ["Text,,", "id,author,text", "1,u,a b", "2,u,c"],
        ["Text", "", "id;text", "1;a b", "2;c"],
        ["Export: id, author, text", "id,author,text", "1,u,a b", "2,u,c"],
        ["Export,2024", "id,text", "1,a b", "ID,Text", "2,c"],
        ["id,type,text", "1,text,a b", "2,text,c"],
        ["text,2023", "a b,1", "c,2"],
    ],
)
def test_the_header_is_told_from_titles_and_rows_that_hold_its_name(tmp_path, lines):
    assert word_totals(tmp_path, write(tmp_path / "a.csv", lines)) == {"a": 1, "b": 1, "c": 1}


@pytest.mark.parametrize(
    ("name", "lines", "expected"),
    [
        ("a.csv", ["text", "a", '""', "b c"], [("1", 1), ("2", 0), ("3", 2)]),
        ("a.csv", ['"id","text"', '"x","a "b" c"'], [("x", 3)]),
        ("a.jsonl", ['{"text": NaN, "id": 7}', '{"text": "a", "id": NaN}'], [("7", 0), ("2", 1)]),
    ],
)
def test_rows_as_scripts_write_them_keep_their_places(tmp_path, run, name, lines, expected):
    rows = json_lines(adlda("infer", run, write(tmp_path / name, lines)).stdout)
    assert [(row["id"], row["unknown"]) for row in rows] == expected


def test_rows_above_the_header_are_reported(tmp_path):
    said = adlda("inspect", write(tmp_path / "a.csv", ["7,lost words", "", ",", "8,more", "id,text", "1,a"])).stderr
    assert "a.csv:5:" in said and "2 rows above" in said and "7,lost words" in said
    assert "warning" not in adlda("inspect", write(tmp_path / "a.csv", ["", "id,text", "1,a"])).stderr


def test_a_nul_in_a_json_string_is_white_space(tmp_path):
    assert word_totals(tmp_path, write(tmp_path / "a.jsonl", ['{"text": "a\\u0000b"}'])) == {"a": 1, "b": 1}


def test_word_lists_are_utf_8_whatever_the_corpus_is(tmp_path):
    (tmp_path / "a.txt").write_bytes("音乐 电影\n".encode("gb18030"))
    stop_words = write(tmp_path / "stop", ["音乐"])
    assert word_totals(tmp_path, tmp_path / "a.txt", encoding="gb18030", stopwords=stop_words) == {"电影": 1}


def test_a_vocabulary_with_a_title_is_refused(tmp_path):
    corpus, words = write(tmp_path / "a.uci", [1, 2, 1, "1 2 1"]), write(tmp_path / "words", ["word", "a", "b"])
    assert "has one more" in refusal("inspect", corpus, vocabulary=words)


def test_a_run_inside_the_corpus_folder_is_not_read_as_text(tmp_path):
    write(tmp_path / "a.txt", ["a b", "c"])
    for sweeps in (1, 2):
        run = train(tmp_path, tmp_path / "run", topics=1, sweeps=sweeps, resume=True)
    assert counts(run) == {("a", 0): 1, ("b", 0): 1, ("c", 0): 1}


def test_what_a_prepared_corpus_cannot_give_is_refused(tmp_path):
    table, posts, authors = (
        write(tmp_path / "a.csv", ["by,text", "u,the tea"]),
        tmp_path / "posts",
        tmp_path / "authors",
    )
    adlda("prepare", table, out=posts, tokenizer="words")
    adlda("prepare", table, out=authors, tokenizer="words", group_by="by")
    assert "--keep-function-words" in refusal("inspect", posts, keep_function_words=True)
    assert "--group-by" in refusal("inspect", posts, authors) and "--group-by" in refusal("inspect", authors, posts)
    (tmp_path / "posts.gz").write_bytes(gzip.compress(posts.read_bytes()))
    assert "neither compressed nor piped" in refusal("inspect", tmp_path / "posts.gz")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.csv", "id,text\n1,a,b", ":2: the row has more cells"),
        ("a.csv", "text\na, b", ":2: the row has more cells"),
        ("a.csv", "id,text\n1,a\nb", ":3: the row has 1 of"),
        ("a.csv", 'id,text\n1,"a\n2,b', ":2: a quote that opens here"),
        ("a.csv", "text,TEXT\na,b", "two columns"),
        ("a.csv", "id,type,content\n1,text,a\n2,text,b", ":1: no column is named 'text'"),
        ("a.csv", "id,text,\n1,a,\n2,b,c", ":3: the text may go on"),
        ("a.txt", "a\rb\rc\rd\re", ":5: the lines end with CR at first"),
        ("a.csv", 'id,text\r1,"a\nb"\r2,c', ":3: the lines end with CR at first"),
        ("a.jsonl", '{"body": "a"}', ":1: the object has no key 'text', only ['body']"),
        ("a.jsonl", '{"text": "a"}{"text": "b"}', ":1: more follows"),
        ("a.jsonl", '[{"text": "a"}]', ":1: the record is not a valid JSON object"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b', ":2: the record is not a valid JSON object"),
        ("a.uci", "2\n2\n3\n1 1 1\n2 1 1", "announces 3 entries and the file has 2"),
        ("a.uci", "2\n2\n2\n2 1 1\n1 1 1", ":5: document 1 comes after document 2"),
        ("a.uci", "1\n2\n1\n1 0 1", ":4: the word id '0'"),
        ("a.vw", "a b", ":1: the line has no '|'"),
        ("a.txt", "a\0b\0", "--encoding utf-16le"),
    ],
)
def test_ambiguous_files_are_refused_with_their_cause(tmp_path, name, text, expected):
    assert expected in refusal("inspect", write(tmp_path / name, [text]))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("count.plda", b"word 1000000000000"),
        ("header.uci", b"1\n1000000000000000\n1\n1 1 1"),
        ("id.ldac", b"1 99999999999:1"),
        ("deep.jsonl", b'{"text": "a", "b": ' + b"[" * 100_000 + b"]" * 100_000 + b"}"),
        ("line.txt.gz", gzip.compress(b"a" * 2**24) * 300),
        ("quote.csv.gz", gzip.compress(b'id,text\n1,"') + gzip.compress(b"a\n" * 2**23) * 300),
        ("wide.csv", b"text" + b",a" * 100_000),
        ("wide.jsonl", b'{"text": "a"' + b', "b": 1' * 100_000 + b"}"),
        ("/dev/zero", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.memory
def test_a_file_past_a_limit_is_refused_under_a_memory_cap(tmp_path, name, data):
    if data:
        (tmp_path / name).write_bytes(data)
    done = execute(
        command("inspect", tmp_path / name),
        status=2,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30)),
    )
    assert "limit" in done.stderr


def test_token_totals_pass_2_to_the_32(tmp_path):
    assert (
        as_json("inspect", write(tmp_path / "a.plda", ["word 100000000 b 1"] * 50), ranks=2)["tokens"] == 5_000_000_050
    )


def test_filters_and_weights(tmp_path):
    corpus = write(tmp_path / "a.txt", ["a a b c", "a b d", "a e e", "a"])
    assert word_totals(tmp_path, corpus, min_docs=2, max_share=0.5) == {"b": 2}
    assert word_totals(tmp_path, corpus, stopwords=write(tmp_path / "stop", ["\ufeffa\r", "e"])) == {
        "b": 2,
        "c": 1,
        "d": 1,
    }
    assert word_totals(tmp_path, corpus, weighting="binary") == {"a": 4, "b": 2, "c": 1, "d": 1, "e": 1}
    b, rare = math.log(2), math.log(4)
    expected = {"a": 1, "b": 7 * b / (b + rare), "c": 4 * rare / (b + rare), "d": 3 * rare / (b + rare), "e": 3}
    assert word_totals(tmp_path, corpus, weighting="tfidf", algorithm="batch-vb") == pytest.approx(expected, rel=1e-5)
    assert "rounded" in adlda("train", corpus, weighting="tfidf", topics=2, out=tmp_path / "rounded").stderr


def test_pooling_and_preparing_give_the_model_of_the_pooled_text(tmp_path, corpus):
    posts, generator, pools = corpus.read_text().splitlines(), random.Random(1), {}
    authors = [f"u{generator.randrange(50)}" for _ in posts]
    for author, post in zip(authors, posts, strict=True):
        pools.setdefault(author, []).append(post)
    table = write(tmp_path / "a.tsv", ["Author\ttext", *map("\t".join, zip(authors, posts, strict=True))])
    reading, training = {"weighting": "tfidf", "min_docs": 30}, {"topics": 4, "sweeps": 5, "shards": 3}
    expected = model_bytes(
        train(write(tmp_path / "a.txt", map(" ".join, pools.values())), tmp_path / "a", **reading, **training)
    )
    assert model_bytes(train(table, tmp_path / "b", group_by="author", ranks=3, **reading, **training)) == expected

    prepared = tmp_path / "a.corpus"
    adlda("prepare", table, out=prepared, group_by="author", ranks=2, **reading)
    assert model_bytes(train(prepared, tmp_path / "c", **training)) == expected
    assert [row["id"] for row in json_lines(adlda("infer", tmp_path / "c", prepared).stdout)] == list(pools)
    whole = prepared.read_bytes()
    for place in generator.sample(range(len(whole)), 10):
        prepared.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        assert "damaged" in refusal("inspect", prepared)


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("a 2 b 1", "--format plda"),
        ("id,Text\n1,a", "--format csv"),
        ("2 0:1 5:2", "--format ldac"),
        ('[{"text": "a"}]', "--format json"),
        ("%%MatrixMarket matrix", "--format mm"),
        ("今天 天气 很 好 2", None),
    ],
)
def test_a_file_that_plainly_needs_another_flag_gets_a_warning(line, hint):
    said = adlda("inspect", "-", stdin=line).stderr
    assert hint in said if hint else "warning" not in said


def test_raw_chinese_for_a_model_of_tokens_gets_a_warning(run):
    assert "unsegmented Chinese" in adlda("infer", run, "-", stdin="今天天气很好，我们去公园放风筝").stderr


@pytest.mark.parametrize(
    ("form", "first", "last"), [("tokens", "a b", "c"), ("plda", "a 2", "c 1"), ("csv", "id,text\n1,a b", "2,c")]
)
def test_a_long_run_of_blank_lines_does_not_take_quadratic_time(tmp_path, form, first, last):
    path = write(tmp_path / "padded", [first + "\n" * 2_000_000 + last])
    line = command("inspect", path, format=form, json=True, threads=1)
    done = execute(line, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (20, 20)))
    assert json.loads(done.stdout)["tokens"] == 3


@pytest.mark.parametrize("row_end", ["\r", "\n", "\r\n", "\r\r\n"])
@pytest.mark.parametrize("cell_end", ["\r", "\n", "\r\n"])
@pytest.mark.parametrize("header", [[], ["text,id"]])
def test_line_breaks_in_cells_need_not_be_those_of_the_rows(tmp_path, row_end, cell_end, header):
    rows = [*header, f'"a{cell_end}b{cell_end}c{cell_end}d",1', f'"e{cell_end}""f""",2', ""]
    (tmp_path / "a.csv").write_bytes(row_end.join(rows).encode())
    flags = {} if header else {"no_header": True, "text_column": 1}
    assert tokenized(tmp_path / "a.csv", tokenizer="spaces", **flags) == [list("abcd"), ["e", '"f"']]
