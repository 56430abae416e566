import random

import planted
from programs import adlda, as_json, counts, json_lines, model_bytes, tokenized, top_words, train, write


def random_posts(count, generator):
    words, weights = [f"w{n}" for n in range(5000)], [1 / (n + 10) for n in range(5000)]
    return [generator.choices(words, weights, k=generator.choice([10, 20, 60])) for _ in range(count)]


def edited(words, generator):
    words = list(words)
    for place in generator.sample(range(len(words)), len(words) // 10):
        words[place] = f"new{generator.randrange(10**6)}"
    return words


def test_near_copies_are_found_and_others_are_not(tmp_path):
    generator = random.Random(1)
    posts = random_posts(1000, generator)
    lines = map(" ".join, posts + [edited(post, generator) for post in posts] + posts[:50] + [[], []])
    corpus = write(tmp_path / "posts.txt", lines)
    left_out = [not line for line in tokenized(corpus, distinct=True)]
    assert not any(left_out[:1000]) and sum(left_out[1000:2000]) >= 900 and all(left_out[2000:2050])
    for flags in ({}, {"distinct": True}, {"ranks": 3}):
        found = as_json("inspect", corpus, **flags)
        assert (found["documents"], found["empty_documents"], found["duplicates"]) == (2052, 2, sum(left_out) - 2)


def test_a_corpus_that_is_searched_in_slices_gives_the_same_copies(tmp_path):
    corpus = write(tmp_path / "posts.txt", (f"a{n % 50_000} b{n % 50_000}" for n in range(140_000)))
    assert as_json("inspect", corpus)["duplicates"] == as_json("inspect", corpus, ranks=2)["duplicates"] == 90_000


def test_long_documents_with_the_same_words_in_other_shares_are_no_copies(tmp_path):
    lines = [" ".join(f"w{n} " * (9 if n % 2 == parity else 1) for n in range(3000)) for parity in (0, 1)]
    assert as_json("inspect", write(tmp_path / "long.txt", lines))["duplicates"] == 0


def test_spam_counts_once_and_keeps_its_rows(tmp_path):
    generator = random.Random(1)
    advertisement = [f"spam{n}" for n in range(30)]
    lines = planted.posts(1500) + [" ".join(edited(advertisement, generator)) for _ in range(400)]
    generator.shuffle(lines)
    corpus = write(tmp_path / "posts.txt", [" ".join(advertisement), *lines])
    flags = {"topics": 6, "sweeps": 50, "shards": 3}
    assert "--distinct" in adlda("train", corpus, out=tmp_path / "plain", **flags).stderr
    assert any(words[0].startswith("spam") for words in top_words(tmp_path / "plain"))

    run = train(corpus, tmp_path / "run", distinct=True, doc_topics=tmp_path / "mixes.jsonl", **flags)
    assert not any(word.startswith("spam") for words in top_words(run) for word in words)
    assert sum(count for (word, _), count in counts(run).items() if word == "spam0") < 20
    rows = json_lines((tmp_path / "mixes.jsonl").read_text())
    assert [row["known"] + row["unknown"] for row in rows[1:]] == [len(line.split()) for line in lines]
    assert all(row["topics"] for row in rows)

    train(corpus, tmp_path / "ranks", distinct=True, ranks=3, **flags | {"sweeps": 20})
    assert model_bytes(train(corpus, tmp_path / "ranks", distinct=True, resume=True, ranks=2, **flags)) == model_bytes(
        run
    )
