"""diff and edit --like, for models that were trained apart."""

import random

import planted
import pytest
from programs import adlda, as_json, counts, top_words, train, write


def imported(path, cells):
    lines = [f"{word}\t{topic}\t{count}" for (word, topic), count in cells.items()]
    adlda("import", write(path.with_suffix(".tsv"), lines), from_="counts", out=path)
    return path


@pytest.mark.parametrize("seed", range(3))
def test_renumbered_topics_are_paired_exactly_even_where_they_are_alike(corpus, tmp_path, seed):
    old = train(corpus, tmp_path / "old", topics=20, sweeps=10, seed=seed)
    numbers = random.Random(seed).sample(range(20), 20)
    new = imported(tmp_path / "new.adlda", {(word, numbers[k]): count for (word, k), count in counts(old).items()})
    rows = as_json("diff", old, new)
    assert [numbers[row["old_topic"]] for row in rows] == list(range(20))
    assert {(row["status"], row["distance"]) for row in rows} == {("same", 0)}


def test_names_seeds_and_hiding_follow_their_subject(corpus, tmp_path):
    seeds = write(tmp_path / "seeds.txt", ["three: t3w0 t3w1"])
    trained = train(corpus, tmp_path / "trained", topics=6, seeds=seeds)
    themes, old = [planted.theme_of(words) for words in top_words(trained)], tmp_path / "old.adlda"
    adlda("edit", trained, name=f"{themes.index(0)}=Zero", hide=themes.index(4), out=old)
    later = [9, 4, 3, 8, 2, 5, 7]
    cells = {(f"t{theme}w{rank}", k): 900 // (rank + 3) for k, theme in enumerate(later) for rank in range(40)}
    new = imported(tmp_path / "new.adlda", cells)

    rows = as_json("diff", old, new)
    assert [row["old_topic"] for row in rows[:7]] == [themes.index(theme) if theme < 6 else None for theme in later]
    assert {(row["topic"], row["status"], themes[row["old_topic"]]) for row in rows[7:]} == {
        (None, "gone", t) for t in (0, 1)
    }
    assert "3 new" in adlda("diff", old, new).stdout

    said = adlda("edit", new, like=old, name="0=Nine", out=tmp_path / "like.adlda").stderr
    assert "no partner" in said and "Zero" in said
    listed = adlda("topics", tmp_path / "like.adlda").stdout
    assert "three: t3w0" in listed and "(hidden) t4w0" in listed and "Nine: t9w0" in listed and "Zero" not in listed
    assert (
        '"category": "three"'
        in adlda("infer", tmp_path / "like.adlda", "-", stdin=planted.posts(1, [3], length=(9, 9))[0]).stdout
    )
