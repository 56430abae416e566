"""The recipes of the manual run as they are printed, and give what they promise."""

import os
import re
import sys

import numpy as np
import pandas as pd
import planted
import pytest
from programs import ADLDA, ROOT, execute, json_lines, write

AUTHORS = range(120)


def theme_of(author):
    return int(author[1:]) % 6


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Author n writes on theme n % 6, and follows the next three on that theme."""
    folder = tmp_path_factory.mktemp("recipes")
    for day, name in enumerate(["posts.csv", "today.csv"]):
        rows = [(n, post) for n in AUTHORS for post in planted.posts(8, [n % 6], seed=1000 * day + n)]
        write(folder / name, ["id,author,text", *(f"p{day}-{at},a{n},{post}" for at, (n, post) in enumerate(rows))])
    write(
        folder / "follows.csv", ["user,item", *(f"a{n},a{(n + step) % 120}" for n in AUTHORS for step in (6, 12, 18))]
    )
    write(folder / "ads.csv", ["id,text", "car,t2w1 t2w2 t2w5"])
    write(folder / "seeds.txt", ["a4", "a10", "a16"])
    environment = os.environ | {"PATH": f"{ADLDA.parent}:{os.environ['PATH']}"}
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", (ROOT / "docs/recipes.md").read_text(), re.DOTALL):
        execute(["sh", "-ec", code] if language == "sh" else [sys.executable, "-c", code], cwd=folder, env=environment)
    return folder


def test_authors_are_told_to_follow_new_people_on_their_theme(folder):
    rows = json_lines((folder / "to-follow.jsonl").read_text())
    assert len(rows) == 120
    for row in rows:
        steps = [(int(match["id"][1:]) - int(row["id"][1:])) % 120 for match in row["matches"]]
        assert steps and steps[0] % 6 == 0 and not {0, 6, 12, 18} & set(steps)


def test_an_audience_starts_with_all_who_write_on_the_subject(folder):
    (row,) = json_lines((folder / "audiences.jsonl").read_text())
    assert [theme_of(match["id"]) for match in row["matches"][:20]] == [2] * 20


def test_look_alikes_are_the_other_authors_on_the_seeds_theme(folder):
    found = pd.read_csv(folder / "look-alikes.csv")["id"]
    assert set(found[:17]) == {f"a{n}" for n in range(22, 120, 6)} and "a4" not in set(found)


def test_features_keep_their_columns_and_meaning_through_an_update(folder):
    posts, authors, today = (
        pd.read_csv(folder / f"{name}-topics.csv", index_col=0) for name in ("post", "author", "today")
    )
    assert list(posts) == list(authors) == list(today) and (len(posts), len(authors)) == (960, 120)
    themes = np.repeat(np.arange(120) % 6, 8)
    before, after = (table.groupby(themes).mean().to_numpy() for table in (posts, today))
    assert ((before @ after.T).argmax(axis=1) == np.arange(6)).all()
