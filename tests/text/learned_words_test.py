import random

import chinese
from programs import adlda, json_lines, model_bytes, refusal, tokenized, train, write

NAMES = ["瑭砚", "邝岚琛", "珲淼"]
TOGETHER = "".join(NAMES)  # Too many stray characters for one name, so they are words only if they are known.


def vocabulary(*words, **flags):
    return {token for line in tokenized(*words, **flags) for token in line}


def test_names_are_learned_and_nothing_else(tmp_path):
    posts = write(tmp_path / "posts.txt", chinese.posts(600, NAMES))
    run = train(posts, tmp_path / "run", tokenizer="words", topics=1, sweeps=1)
    listed_compounds = {"电脑软件", "手机游戏", "电脑网络", "股票软件", "网络游戏"}
    assert vocabulary(posts, model=run) - listed_compounds == {*chinese.WORDS, *NAMES}
    assert tokenized("-", model=run, stdin=TOGETHER) == [NAMES]
    assert tokenized("-", tokenizer="words", stdin=TOGETHER) == [[]]
    assert "岚" in vocabulary("-", tokenizer="words", single_characters="keep", stdin=TOGETHER)


def test_frequent_phrases_are_joined_and_chance_neighbours_are_not(tmp_path):
    generator = random.Random(1)
    words = [f"word{letter}{other}" for letter in "abcdefgh" for other in "abcdefgh"]
    lines = [" ".join(generator.sample([*words, "machine learning", "of course"], 9)) + "." for _ in range(600)]
    assert vocabulary(write(tmp_path / "posts.txt", lines)) == {*words, "machine_learning", "course"}


def test_a_listed_compound_is_one_word_only_where_the_corpus_uses_it_so(tmp_path):
    assert tokenized("-", stdin="保护野生动物") == [["保护", "野生", "动物"]]
    assert "野生动物" in vocabulary(write(tmp_path / "posts.txt", chinese.posts(600, ["野生动物"])))


def test_a_reposted_sentence_is_no_evidence(tmp_path):
    lines = [f"{post}//@someone:医院瑭砚电影" for post in chinese.posts(600)]
    run = train(write(tmp_path / "posts.txt", lines), tmp_path / "run", topics=1, sweeps=1)
    assert tokenized("-", model=run, stdin=TOGETHER) == [[]]


def test_the_words_depend_on_neither_ranks_nor_order_nor_a_pipe(tmp_path):
    lines = chinese.posts(600, NAMES)
    posts = write(tmp_path / "posts.txt", lines)
    flags = {"tokenizer": "weibo", "topics": 3, "sweeps": 3, "shards": 3}
    expected = model_bytes(train(posts, tmp_path / "alone", threads=1, **flags))
    assert model_bytes(train("-", tmp_path / "piped", ranks=3, stdin=posts.read_text(), **flags)) == expected
    adlda("prepare", posts, tokenizer="weibo", out=tmp_path / "posts.corpus")
    assert model_bytes(train(tmp_path / "posts.corpus", tmp_path / "prepared", **flags)) == expected
    train(posts, tmp_path / "resumed", **flags | {"sweeps": 1})
    assert model_bytes(train(posts, tmp_path / "resumed", resume=True, ranks=2, **flags)) == expected
    random.Random(1).shuffle(lines)
    assert vocabulary(write(posts, lines), tokenizer="weibo") == vocabulary(tmp_path / "posts.corpus")


def test_a_corpus_that_is_spooled_to_disk_comes_back_whole(tmp_path):
    lines = [f"n{number} " + "filler, " * 300 for number in range(5000)]
    found = tokenized("-", tokenizer="words", stdin="".join(line + "\n" for line in lines))
    assert found == [line.replace(",", "").split() for line in lines]


def test_a_model_keeps_its_words_and_an_update_adds_to_them(tmp_path):
    first = write(tmp_path / "first.txt", chinese.posts(600, NAMES[:2]))
    old = train(first, tmp_path / "old", tokenizer="weibo", topics=2, sweeps=2)
    probe = TOGETHER + "喵星王"
    assert tokenized("-", model=old, stdin=probe) == [NAMES[:2]]
    assert json_lines(adlda("infer", old, "-", stdin=probe).stdout)[0]["known"] == 2

    dictionary = write(tmp_path / "names.txt", ["喵星王"])
    assert "--dictionary has words" in refusal("infer", old, first, dictionary=dictionary)
    assert "--learn-words" in refusal("infer", old, first, learn_words="off")
    second = write(tmp_path / "second.txt", chinese.posts(600, NAMES[2:]))
    new = train(second, tmp_path / "new", from_=old, dictionary=dictionary, sweeps=2)
    assert tokenized("-", model=new, stdin=probe, dictionary=dictionary) == [[*NAMES, "喵星王"]]


def test_tokenize_shows_what_filters_groups_and_copies_leave(tmp_path):
    posts = write(tmp_path / "posts.csv", ["by,text", "x,b a rare", "y,a b", "x,c", "z,c a", "w,b a"])
    assert tokenized(posts, min_docs=2, ranks=2) == [["b", "a"], ["a", "b"], ["c"], ["c", "a"], ["b", "a"]]
    assert tokenized(posts, group_by="by", distinct=True) == [["b", "a", "rare", "c"], ["a", "b"], ["c", "a"], []]


def test_training_and_its_model_tokenise_any_mix_of_scripts_alike(tmp_path):
    generator = random.Random(1)
    parts = [*chinese.WORDS, *NAMES, *"，。、“”《》…_'.:@-7aのカー々〇㐀𠀀😀\u0301\u200d한", "ok", " "]
    posts = write(tmp_path / "posts.txt", ("".join(generator.choices(parts, k=12)) for _ in range(3000)))
    flags = {"tokenizer": "words", "single_characters": "keep", "keep_function_words": True}
    assert tokenized(posts, **flags) == tokenized(
        posts, model=train(posts, tmp_path / "run", topics=1, sweeps=1, **flags)
    )
