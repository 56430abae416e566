import planted
import pytest
from programs import adlda, as_json, counts, json_lines, model_bytes, refusal, tokenized, top_words, train, write

SEEDS = ["five: t5w3 t5w8", "体育: t0w4 t0w5", "two words: t2w9"]


@pytest.fixture(scope="module")
def seeds(tmp_path_factory):
    return write(tmp_path_factory.mktemp("seeds") / "seeds.txt", SEEDS)


@pytest.mark.parametrize("algorithm", ["gibbs", "mixture"])
def test_seeds_name_and_steer_the_first_topics_through_updates(algorithm, seeds, corpus, tmp_path):
    run = train(corpus, tmp_path / "run", seeds=seeds, topics=6, algorithm=algorithm, sweeps=200)
    updated = train(write(tmp_path / "day.txt", planted.posts(300, seed=5)), tmp_path / "new", from_=run, sweeps=160)
    for model in (run, updated):
        themes = list(map(planted.theme_of, top_words(model)))
        assert themes[:3] == [5, 0, 2] and set(themes[3:]) == {1, 3, 4}
        assert [topic["name"] for topic in as_json("topics", model)[:3]] == ["five", "体育", "two words"]
    named, free = json_lines(adlda("infer", run, "-", stdin="t0w1 t0w2\nt1w1 t1w2\n").stdout)
    assert named["category"] == "体育" and free["category"] is None
    tokens = [post.split() for post in corpus.read_text().splitlines()]
    assert sum(counts(run).values()) == sum(len(post if algorithm == "gibbs" else set(post)) for post in tokens)


def test_a_seeded_run_resumes_to_the_same_bytes_with_no_other_seeds(seeds, corpus, tmp_path):
    whole = train(corpus, tmp_path / "whole", seeds=seeds, exhaustive=True, sweeps=30, shards=2)
    assert len(top_words(whole)) == 3
    parts = train(corpus, tmp_path / "parts", seeds=seeds, exhaustive=True, sweeps=12, shards=2, ranks=2)
    other = write(tmp_path / "other.txt", SEEDS[::-1])
    assert "--seeds has other" in refusal("train", corpus, out=parts, seeds=other, resume=True, sweeps=30)
    assert model_bytes(train(corpus, parts, resume=True, sweeps=30)) == model_bytes(whole)


def test_a_file_as_users_save_it_gives_the_same_model(seeds, corpus, tmp_path):
    saved = tmp_path / "saved.txt"
    saved.write_text("\r\nfive : t5w3, t5w8\r\n\r\n体育：t0w4、t0w5\r\ntwo words:\tt2w9", encoding="utf-16")
    runs = [train(corpus, tmp_path / f"{file.stem}-run", seeds=file, sweeps=2) for file in (seeds, saved)]
    assert model_bytes(runs[0]) == model_bytes(runs[1])


def test_seeds_are_folded_and_kept_whole(tmp_path):
    posts = write(tmp_path / "posts.txt", ["我喜欢绝绝子奶茶和猫", "今天看NBA比赛"] * 2)
    file = write(tmp_path / "seeds.txt", ["drinks: 绝绝子奶茶 猫", "sports: ＮＢＡ"])
    run = train(posts, tmp_path / "run", seeds=file, tokenizer="weibo", sweeps=20)
    assert {"绝绝子奶茶", "猫"} <= set(tokenized(posts, model=run)[0])
    assert "nba" in top_words(run, 3)[1]


def test_a_lacking_seed_is_warned_of(corpus, tmp_path):
    file = write(tmp_path / "seeds.txt", ["a: t0w0 absent"])
    assert "lacks 1 seed of" in adlda("train", corpus, out=tmp_path / "run", seeds=file, sweeps=1).stderr


@pytest.mark.parametrize(
    "lines, flags, cause",
    [
        (["a: t0w0", "b: absent"], {}, "lacks every seed"),
        (["My categories", "a: t0w0"], {}, ":1: the line has no colon"),
        (["a: t0w0", "b:"], {}, ":2: the category has no seed word"),
        (["a: t0w0 b: t1w0"], {}, "second colon"),
        (["a: t0w0", "a: t1w0"], {}, "listed twice"),
        ([], {}, "holds no category"),
        (["a:", "  - t0w0", "  - b: t1w0"], {}, ":3: a name or a word is expected"),
        (["a: [t0w0,", "b: t1w0"], {}, "not valid YAML"),
        (["- t0w0"], {}, "does not map names"),
        (SEEDS, {"topics": 2}, "3 categories"),
        (SEEDS, {"algorithm": "online-vb"}, "cannot steer"),
    ],
)
def test_bad_seeds_are_refused(lines, flags, cause, corpus, tmp_path):
    assert cause in refusal("train", corpus, out=tmp_path / "run", seeds=write(tmp_path / "s.txt", lines), **flags)


@pytest.mark.parametrize(
    "listed",
    [
        "ai: machine learning, robots\nsport: football goal",
        'ai: "machine learning" robots\nsport: football、goal',
        "---\n# Mine\nai: [machine learning, 'robots']\nsport: [football, goal]  # More to come",
        'ai:\n  - machine learning\n  - "robots"\n"sport":\n- football\n- goal',
        '{\n "ai": ["machine learning",\n "robots"], "sport": "football goal"}',
        "ai: [machine learning,\n  robots]\nsport: >\n  football\n  goal",
        "---\nai: [machine learning, robots]\n---\nsport: [football, goal]",
        "{ai: [machine learning, robots], sport: [football, goal]}",
        "ai:\n- !!str machine learning\n- &r robots #Also androids\nsport: [football, goal]\n...",
    ],
)
def test_seeds_in_any_form_give_the_same_model_and_a_phrase_is_one_word(tmp_path, listed):
    posts = write(tmp_path / "posts.txt", ["Machine learning moves robots", "A football goal", "Washing machine"] * 9)
    plain = write(tmp_path / "plain", ["ai: machine learning, robots", "sport: football, goal"])
    models = [
        train(posts, tmp_path / f"{seeds.name}.run", seeds=seeds, tokenizer="words", sweeps=5)
        for seeds in (plain, write(tmp_path / "other", [listed]))
    ]
    assert model_bytes(models[0]) == model_bytes(models[1]) and "machine learning" in top_words(models[1], 3)[0]
    spaced = adlda("train", posts, out=tmp_path / "spaced", seeds=plain, sweeps=5)
    assert "lacks" not in spaced.stderr  # Split at spaces, it has the phrase's words.
