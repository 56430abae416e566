"""Labelling as a step of its own, labels that come later, and what a tagger says and keeps."""

import random
import re

import numpy as np
import pytest
from programs import adlda, as_json, model_bytes, refusal, train, write
from themes import EIGHT, NAMES, UNSEEN, accuracy, table, tags, themed

ROWS = themed(dict.fromkeys(range(8), 300), seed=1, noise=0.4)


def label(model, corpus, out, **flags):
    """The figures that it prints for each category."""
    said = adlda("label", model, corpus, out=out, label_column="tag", **flags).stdout
    return figures(said)


def figures(said):
    lines = said[said.index("examples") :].splitlines()
    columns = lines[0].split("category")[0].split()
    rows = (line.split(maxsplit=len(columns)) for line in lines[1:] if line.startswith(" ") and ":" in line)
    return {row[-1].split(":")[0]: dict(zip(columns, row, strict=False)) for row in rows}


def examples(found):
    return {name: int(row["examples"]) for name, row in found.items()}


def update(model, corpus, out, **flags):
    return figures(adlda("train", corpus, from_=model, out=out, label_column="tag", sweeps=20, **flags).stdout)


def of_theme(theme, start, end):
    return [row for row in ROWS if row[0] == theme][start:end]


@pytest.fixture(scope="module")
def topics(tmp_path_factory):
    folder = tmp_path_factory.mktemp("topics")
    return train(table(folder / "posts.tsv", ROWS, each=0), folder / "run", sweeps=60, topics=12, shards=2)


@pytest.fixture(scope="module")
def first(topics):
    """With ten labels a category."""
    label(topics, table(topics.parent / "ten.tsv", ROWS, each=10), topics.parent / "first.adlda")
    return topics.parent / "first.adlda"


def test_training_with_labels_is_training_and_then_labelling(first, tmp_path):
    run = train(first.parent / "ten.tsv", tmp_path / "run", label_column="tag", sweeps=60, topics=12, shards=2)
    assert model_bytes(run) == first.read_bytes()


def test_labels_replace_the_models_and_a_hidden_category_stays_hidden_or_is_missed(first, tmp_path):
    adlda("edit", first, hide_category="cars", out=tmp_path / "hidden.adlda")
    names = {0: "cars", 4: "fourth"}
    found = label(tmp_path / "hidden.adlda", table(tmp_path / "a.tsv", ROWS, 12, names), tmp_path / "a.adlda")
    assert examples(found) == {"cars": 12, "fourth": 12} and accuracy(tmp_path / "a.adlda", UNSEEN, names) > 0.9
    other = table(tmp_path / "b.tsv", ROWS, 12, {1: "one"})
    said = adlda("label", tmp_path / "a.adlda", other, out=tmp_path / "b.adlda", label_column="tag").stderr
    assert "hidden category 'cars' is gone" in said
    assert "no column 'tagz'" in refusal("label", first, other, out=tmp_path / "c.adlda", label_column="tagz")
    assert "--label-column or --seeds" in refusal("label", first, other, out=tmp_path / "c.adlda")
    assert "no column 'tagz'" in refusal("train", other, from_=first, out=tmp_path / "run", label_column="tagz")


def test_seeds_that_labelling_is_given_last_through_an_update(topics, tmp_path):
    seeds = write(tmp_path / "seeds.txt", [f"{name}: t{theme}w0 t{theme}w1" for theme, name in NAMES.items()])
    adlda("label", topics, topics.parent / "posts.tsv", seeds=seeds, out=tmp_path / "seeded.adlda")
    assert accuracy(tmp_path / "seeded.adlda", UNSEEN) > 0.8
    more = table(tmp_path / "more.tsv", ROWS, 10, {5: "fifth"})
    assert update(tmp_path / "seeded.adlda", more, tmp_path / "run").keys() == {*NAMES.values(), "fifth"}
    adlda("label", topics, more, seeds=seeds, exhaustive=True, out=tmp_path / "all.adlda")
    assert max(tag["confidence"] for tag in tags(tmp_path / "all.adlda", [post for _, post in UNSEEN])) <= 0.75


@pytest.mark.parametrize("way", ["sheet again", "new rows", "new rows in a new day", "one row"])
def test_further_labels_are_as_good_as_labelling_afresh(way, topics, first, tmp_path):
    new = [row for theme in NAMES for row in of_theme(theme, 10, 20)]
    sheet = table(tmp_path / "sheet.tsv", ROWS, each=20)
    corpus = {
        "sheet again": lambda: sheet,
        "new rows": lambda: table(tmp_path / "new.tsv", new),
        "new rows in a new day": lambda: table(tmp_path / "new.tsv", new + themed(EIGHT, seed=5, noise=0.4), each=10),
        "one row": lambda: table(tmp_path / "new.tsv", new[:1]),
    }[way]()
    label(topics, sheet, tmp_path / "afresh.adlda")
    found = examples(update(first, corpus, tmp_path / "run"))
    assert found == (
        {"cars": 11, "母婴": 10, "two words": 10} if way == "one row" else dict.fromkeys(NAMES.values(), 20)
    )
    assert accuracy(tmp_path / "run", UNSEEN) > accuracy(tmp_path / "afresh.adlda", UNSEEN) - 0.04


def test_a_few_rows_of_one_kind_ruin_no_other_category(topics, first, tmp_path):
    cars = table(tmp_path / "cars.tsv", of_theme(0, 10, 20))
    update(first, cars, tmp_path / "all", exhaustive=True)
    assert accuracy(tmp_path / "all", [row for row in UNSEEN if row[0] in NAMES]) > 0.9
    update(first, table(tmp_path / "none.tsv", of_theme(6, 0, 10), names={6: "no"}), tmp_path / "none", none_label="no")
    assert accuracy(tmp_path / "none", UNSEEN) > 0.9
    seeds = write(tmp_path / "seeds.txt", [f"{name}: t{theme}w0 t{theme}w1" for theme, name in NAMES.items()])
    adlda("label", topics, topics.parent / "posts.tsv", seeds=seeds, out=tmp_path / "seeded.adlda")
    update(tmp_path / "seeded.adlda", cars, tmp_path / "seeded")
    for theme in NAMES:  # Seeds are found again only among made-up posts, which costs some recall.
        assert accuracy(tmp_path / "seeded", [row for row in UNSEEN if row[0] == theme]) > 0.45


def test_a_category_without_posts_or_words_is_reported_and_never_given(topics, first, tmp_path):
    nothing = table(tmp_path / "none.tsv", ROWS, 10, dict.fromkeys(NAMES, "no"))
    flags = {"from_": first, "label_column": "tag", "none_label": "no", "sweeps": 5}
    assert "no category has a document" in refusal("train", nothing, out=tmp_path / "none", **flags)
    lines = (first.parent / "ten.tsv").read_text().splitlines() + [f"{'!' * at} ?\tnoise" for at in range(5)]
    run = train(write(tmp_path / "posts.tsv", lines), tmp_path / "run", tokenizer="words", sweeps=5)
    done = adlda("label", run, tmp_path / "posts.tsv", label_column="tag", out=tmp_path / "tags.adlda")
    assert "label 'noise' has a word" in done.stderr and "noise" not in figures(done.stdout)


def test_a_sheet_of_nothing_but_labels_does_not_make_the_categories_exhaustive(topics, tmp_path):
    sheet = table(tmp_path / "sheet.tsv", [row for theme in NAMES for row in of_theme(theme, 0, 20)])
    assert {row["share"] for row in label(topics, sheet, tmp_path / "tags.adlda").values()} == {"?"}
    assert accuracy(tmp_path / "tags.adlda", UNSEEN) > 0.85


def test_seeds_with_only_a_few_posts_learn_from_the_topics(topics, tmp_path):
    seeds = write(tmp_path / "seeds.txt", [f"{name}: t{theme}w0 t{theme}w1" for theme, name in NAMES.items()])
    adlda("label", topics, table(tmp_path / "few.tsv", ROWS[:50], each=0), seeds=seeds, out=tmp_path / "tags.adlda")
    assert accuracy(tmp_path / "tags.adlda", UNSEEN) > 0.8


def test_a_posts_newest_label_counts_once(topics, first, tmp_path):
    moved = [(1, post) for _, post in of_theme(0, 0, 3)]
    expected = {"cars": 7, "母婴": 13, "two words": 10}
    assert examples(update(first, table(tmp_path / "moved.tsv", moved + moved), tmp_path / "run")) == expected
    lines = (first.parent / "ten.tsv").read_text().splitlines() + [f"{post}\t母婴" for _, post in moved]
    lines += [f"{post}\t" for _, post in moved]
    assert examples(label(topics, write(tmp_path / "one.tsv", lines), tmp_path / "one.adlda")) == expected
    renamed = table(tmp_path / "renamed.tsv", ROWS, 10, NAMES | {0: "autos"})
    assert update(first, renamed, tmp_path / "renamed").keys() == {"autos", "母婴", "two words"}


def test_categories_that_cover_every_post_need_not_be_called_exhaustive(tmp_path):
    names, sizes = {theme: f"c{theme}" for theme in range(10)}, dict.fromkeys(range(10), 200)
    corpus = table(tmp_path / "posts.tsv", themed(sizes, seed=1, noise=0.65), 20, names)
    run, unseen = train(corpus, tmp_path / "run", label_column="tag", sweeps=20), themed(sizes, seed=2, noise=0.65)
    label(run, corpus, tmp_path / "told.adlda", exhaustive=True)
    assert 0.3 < accuracy(tmp_path / "told.adlda", unseen, names) < accuracy(run, unseen, names) + 0.03
    assert tags(run, ["never seen"])[0]["category"] is None


def test_a_precision_is_printed_only_from_checked_posts_and_is_then_about_right(topics, first, tmp_path):
    said = adlda("label", topics, first.parent / "ten.tsv", label_column="tag", out=tmp_path / "a.adlda").stdout
    assert "precision" not in said and "--none-label" in said
    everything = {theme: NAMES.get(theme, "nothing") for theme in range(8)}
    checked = table(tmp_path / "checked.tsv", ROWS, 60, everything)
    found = label(topics, checked, tmp_path / "b.adlda", none_label="nothing")
    unseen = table(tmp_path / "unseen.tsv", themed(EIGHT, seed=3, noise=0.4), names=everything)
    done = adlda("eval", tmp_path / "b.adlda", unseen, label_column="tag", json=True)
    assert "warning" not in done.stderr  # The model remembers the label for none.
    for row in as_json("eval", tmp_path / "b.adlda", unseen, label_column="tag")["categories"]:
        assert abs(float(found[row["category"]]["precision"]) - row["precision"]) < 0.12
    assert update(tmp_path / "b.adlda", checked, tmp_path / "run").keys() == {*NAMES.values()}
    flags = {"label_column": "tag", "none_label": "nothing", "exhaustive": True}
    assert "every document has a category" in refusal("label", topics, checked, out=tmp_path / "c.adlda", **flags)


def test_a_tag_gives_its_runners_up_and_its_words(first):
    both, none, empty = tags(first, ["t0w0 t0w1 t0w2 t0w3 t6w9 t1w0 t1w1 t0w0", "t6w0 t6w1 t6w2", ""])
    assert [name for name, _ in both["categories"]] == ["cars", "母婴", "two words"]
    assert both["categories"][0][1] == both["confidence"] > both["categories"][1][1]
    assert len(set(both["category_words"])) == 3 and all(word.startswith("t0") for word in both["category_words"])
    assert (none["category"], none["category_words"], len(none["categories"])) == (None, [], 3)
    assert empty["categories"] == empty["category_words"] == []


SUBJECTS = {"医疗": "医院 口罩 医生 护士 病人 药品 治疗 手术", "体育": "足球 比赛 球队 冠军 进球 教练 篮球 球迷"}


def chinese_sheet(path, *more):
    generator = random.Random(1)
    rows = [f"{name}\t{'，'.join(generator.sample(words.split(), 5))}" for name, words in [*SUBJECTS.items()] * 40]
    return write(path, ["tag\ttext", *rows, *more])


def test_a_post_whose_words_are_new_is_tagged_by_its_characters(tmp_path):
    run = train(chinese_sheet(tmp_path / "posts.tsv"), tmp_path / "run", label_column="tag", topics=2, sweeps=5)
    found = tags(run, ["网球", "医护"])
    assert [(tag["known"], tag["category"]) for tag in found] == [(0, "体育"), (0, "医疗")]
    assert found[0]["category_words"] == ["网球"]


def test_labelling_stores_nothing_of_one_posts_wording_nor_any_mention(tmp_path):
    run = train(chinese_sheet(tmp_path / "posts.tsv"), tmp_path / "run", topics=2, sweeps=5)
    secret = "患者诸葛淼鑫确诊，住硚口区汉宜路"
    mentions = [f"医疗\t{word}求助 @欧阳婧瑶 电话13812345678" for word in SUBJECTS["医疗"].split()]
    sheet = chinese_sheet(tmp_path / "sheet.tsv", f"医疗\t{secret}", f"\t{secret}", *mentions)
    label(run, sheet, tmp_path / "tags.adlda")
    stored = (tmp_path / "tags.adlda").read_bytes()
    assert "求助".encode() in stored  # So features can be found in this way.
    assert [each for each in "患诸葛淼鑫硚宜欧阳婧瑶" if each.encode() in stored] == []
    assert not re.search(rb"138\d", stored)


def test_the_memory_check_covers_labelling(tmp_path):
    generator = np.random.default_rng(1)
    rows = (f"c{at % 400}\tw{at % 400} g{generator.integers(3000)} g{generator.integers(3000)}" for at in range(20_000))
    corpus = write(tmp_path / "posts.tsv", ["tag\ttext", *rows])
    needs = []
    for name, flags in (("plain", {}), ("labelled", {"label_column": "tag"})):
        said = adlda(
            "train", corpus, out=tmp_path / name, topics=5, sweeps=1, threads=1, progress="lines", **flags
        ).stderr
        size, unit = re.search(r"needs about ([\d.]+) (\w+)", said).groups()
        needs.append(float(size) * {"kB": 1e3, "MB": 1e6, "GB": 1e9}[unit])
    assert needs[1] - needs[0] > 20_000 * 400 * 4  # The SVM's dual variables alone.
