"""A sheet of labels gives the same model in every form that people save it in."""

import csv
import json
import re
import unicodedata

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from programs import adlda, refusal, train, write
from themes import tags, themed

NAMES = ["café", "母婴", "7"]
POSTS = themed(dict.fromkeys(range(4), 40), seed=1)
#: The first posts have a label, and some of those have the next one too.
LABELS = [
    [] if theme == 3 or at >= 80 else [NAMES[theme], NAMES[(theme + 1) % 3]][: 1 + (at % 9 == 8)]
    for at, (theme, _) in enumerate(POSTS)
]


def as_csv(folder, spell):
    with (folder / "posts.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [("text", "tag"), *((post, spell(own)) for (_, post), own in zip(POSTS, LABELS, strict=True))]
        )
    return folder / "posts.csv"


def as_jsonl(folder, spell):
    rows = ({"text": post, "tag": spell(own)} for (_, post), own in zip(POSTS, LABELS, strict=True))
    return write(folder / "posts.jsonl", map(json.dumps, rows))


def as_parquet(folder, spell):
    pq.write_table(
        pa.table({"text": [post for _, post in POSTS], "tag": [*map(spell, LABELS)]}), folder / "posts.parquet"
    )
    return folder / "posts.parquet"


def as_fasttext(folder, spell):
    return write(folder / "posts.txt", [spell(own) + post for (_, post), own in zip(POSTS, LABELS, strict=True)])


def as_mallet(folder, spell):
    return write(folder / "posts.mallet", [f"p{at} {spell(LABELS[at])} {post}" for at, (_, post) in enumerate(POSTS)])


def joined(by, missing=""):
    return lambda labels: by.join(labels) or missing


def studio(labels):
    return [{"result": [{"type": "choices", "value": {"choices": labels}}] if labels else []}]


FORMS = {
    **{f"{mark} for none": (as_csv, joined("|", mark)) for mark in ["NA", "NULL", "\\N", "nan", "-1", "-1.0", " "]},
    **{f"joined by {by}": (as_csv, joined(by)) for by in ["#", ";", ", ", "，", "、"]},
    "a separator after a list": (as_csv, lambda labels: ";".join(labels) + ";" * (len(labels) > 1)),
    "a mark in a list": (as_csv, lambda labels: ";".join(labels) + ";NA" * (len(labels) > 1)),
    "Python's lists": (as_csv, repr),
    "Spark's lists": (as_csv, lambda labels: f"[{', '.join(labels)}]"),
    "PostgreSQL's arrays": (as_csv, lambda labels: f"{{{','.join(labels)}}}"),
    "a whole number with a point": (as_csv, lambda labels: "|".join(labels).replace("7", "7.0")),
    "a separate accent": (as_csv, lambda own: unicodedata.normalize("NFD" if len(own) > 1 else "NFC", "|".join(own))),
    "doccano": (as_jsonl, list),
    "numbers in JSON": (as_jsonl, lambda labels: [7.0 if name == "7" else name for name in labels] or None),
    "Label Studio's short export": (
        as_jsonl,
        lambda labels: {"choices": labels} if len(labels) > 1 else "".join(labels),
    ),
    "Label Studio's full export": (as_jsonl, studio),
    "Parquet's lists": (as_parquet, list),
    "fastText": (as_fasttext, lambda labels: "".join(f"__label__{name} " for name in labels)),
    "MALLET": (as_mallet, joined("|", "NA")),
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    corpus = as_csv(folder, json.dumps)
    run = train(corpus, folder / "run", topics=4, sweeps=10)
    said = adlda("label", run, corpus, label_column="tag", out=folder / "tags.adlda").stdout
    counts = {name: int(count) for count, name in re.findall(r"^ +(\d+) .*% +(\S+):", said, re.MULTILINE)}
    assert counts == {name: sum(name in own for own in LABELS) for name in NAMES}
    return folder


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_model(form, clean, tmp_path, request):
    save, spell = FORMS[form]
    if save is as_parquet:
        request.getfixturevalue("with_arrow")
    flags = {"format": "mallet"} if save is as_mallet else {}
    adlda("label", clean / "run", save(tmp_path, spell), label_column="tag", out=tmp_path / "tags.adlda", **flags)
    assert (tmp_path / "tags.adlda").read_bytes() == (clean / "tags.adlda").read_bytes()


@pytest.mark.parametrize(
    "names", [["-1", "0", "1"], ["-2", "-1", "5"], ["R&D / IT", "C#", "a, b"], ["[ad] x [y]", "C++", "a b"]]
)
def test_names_that_only_look_like_marks_or_lists_stay_categories(names, tmp_path):
    rows = [f"{post}\t{names[theme]}" for theme, post in POSTS if theme < 3]
    run = train(write(tmp_path / "posts.tsv", ["text\ttag", *rows]), tmp_path / "run", label_column="tag", sweeps=5)
    assert [tag["category"] for tag in tags(run, [f"t{theme}w0 t{theme}w1" for theme in range(3)])] == names


@pytest.mark.parametrize("cell", [[[0, 5, "person"]], {"score": 1}, [{"start": 0, "end": 5, "labels": ["person"]}]])
def test_another_structure_is_refused_with_its_line(cell, clean, tmp_path):
    corpus = as_jsonl(tmp_path, lambda _: cell)
    said = refusal("label", clean / "run", corpus, label_column="tag", out=tmp_path / "tags.adlda")
    assert "posts.jsonl:1" in said and "neither a label nor a list" in said
