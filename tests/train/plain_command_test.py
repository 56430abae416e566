"""What training chooses when it is told nothing."""

import base64
import collections
import json
import random
import shutil

import chinese
import planted
import pytest
from programs import DATA, adlda, as_json, counts, json_lines, model_bytes, refusal, tokenized, train, write


@pytest.mark.parametrize(
    ("expected", "lines"),
    [
        ("weibo", ["我想买车"]),
        ("weibo", ["今天的足球比赛真精彩", "好", "哈哈", "Nice goal, really."]),
        ("weibo", ["名师指导 托福语法技巧", "沪指小幅高开 银行板块领涨"]),
        ("words", ["The match was great, wasn't it?", "ok"]),
        ("words", ["How to sort a list", "Reading files in Rust"]),
        ("words", ["Das Spiel war gut, oder?"]),
        ("words", ["今日はサッカーの試合を見ました。"]),
        ("words", ["วันนี้อากาศดีมากเลย"]),
        ("spaces", ["今天 的 足球 比赛 真 精彩 ， 中华人民共和国 加油 ！", "足球"]),
        ("spaces", ["The match was great , was n't it ?", "Mr. Smith left the U.S. today , sadly ."]),
        ("spaces", ["the match was great", "Berlin Obama visit"]),
        ("spaces", ["今日 は サッカー の 試合 を 見 まし た 。"]),
        ("spaces", ["item:12 item:9 cat=shoes", "a.b c,d"]),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0][:12],
)
def test_the_tokenizer_follows_the_text(expected, lines):
    text = "".join(line + "\n" for line in lines)
    done = adlda("tokenize", "-", stdin=text)
    assert done.stderr.count("\n") == 1 and f"the tokenizer is {expected}" in done.stderr
    assert done.stdout == adlda("tokenize", "-", tokenizer=expected, stdin=text).stdout


def test_the_plain_command_chooses_and_says_so_and_resumes_alike(tmp_path):
    lines = chinese.posts(900)
    posts = write(tmp_path / "posts.csv", ["text", *lines, *lines[:300]])
    said = adlda("train", posts, out=tmp_path / "plain", shards=2).stderr
    assert "weibo and copies count once" in said and "warning" not in said
    tokens = sum(counts(tmp_path / "plain").values())
    assert tokens <= 8 * 900 and f"{round(tokens**0.5 / 13)} topics suit" in said
    run = train(posts, tmp_path / "broken", shards=2, sweeps=3)
    given = train(posts, tmp_path / "given", shards=2, sweeps=6, tokenizer="weibo", distinct=True)
    assert model_bytes(train(posts, run, resume=True, sweeps=6, ranks=2)) == model_bytes(given)
    assert sum(counts(train(posts, tmp_path / "all", keep_copies=True, sweeps=1)).values()) > 1.3 * tokens
    assert "contradicts" in refusal("inspect", posts, keep_copies=True, distinct=True)


def test_segmented_text_keeps_its_copies_and_rare_words(tmp_path):
    lines = planted.posts(6000) * 2 + ["once"]
    found = as_json("inspect", write(tmp_path / "posts.txt", lines))
    assert (found["tokens"], found["vocabulary"]) == (sum(len(line.split()) for line in lines), 181)


def test_a_large_raw_corpus_drops_the_words_of_one_post(tmp_path):
    posts = write(tmp_path / "posts.txt", [*chinese.posts(10_000), "宝马"])
    sizes = [as_json("inspect", posts, keep_copies=True, **flags)["vocabulary"] for flags in ({}, {"min_docs": 1})]
    assert sizes[1] == sizes[0] + 1


def test_a_hashtag_and_stock_sentences_count_in_few_posts(tmp_path):
    generator = random.Random(1)
    stock = ["阳光" + sentence for sentence in chinese.posts(30, seed=2)]
    spam = ["#公益活动#" + "。".join(generator.sample(stock, 4)) for _ in range(700)]
    posts = write(
        tmp_path / "posts.txt", [*chinese.posts(300), *spam, *("#宝马汽车#" + p for p in chinese.posts(70, seed=3))]
    )
    flags = {"topics": 1, "sweeps": 1, "shards": 3, "learn_words": "off"}
    run = train(posts, tmp_path / "run", doc_topics=tmp_path / "mixes.jsonl", **flags)
    assert counts(run)["宝马", 0] == 4 and counts(run)["阳光", 0] <= 4 * len(stock)
    assert all(row["topics"] for row in json_lines((tmp_path / "mixes.jsonl").read_text()))
    adlda("prepare", posts, out=tmp_path / "posts.corpus", learn_words="off")
    assert model_bytes(train(tmp_path / "posts.corpus", tmp_path / "other", ranks=2, **flags)) == model_bytes(run)
    assert tokenized(tmp_path / "posts.corpus") == tokenized(posts, learn_words="off")


def test_a_post_with_swapped_characters_has_no_words():
    words = chinese.WORDS[:30]
    scrambled = "".join(word[::-1] if at % 2 else word for at, word in enumerate(words))
    assert tokenized("-", stdin=f"{''.join(words)}\n{scrambled}\n") == [words, []]


def test_the_mixture_does_not_collapse_on_rare_words(tmp_path):
    generator = random.Random(1)
    lines = [
        f"{post} " + " ".join(f"r{generator.randrange(20_000)}" for _ in range(12))
        for post in planted.posts(2000, range(20), length=(4, 6))
    ]
    posts = write(tmp_path / "posts.txt", lines)
    run = train(posts, tmp_path / "run", tokenizer="words", learn_words="off", algorithm="mixture", topics=20)
    sizes = collections.Counter(row["topics"][0][0] for row in json_lines(adlda("infer", run, posts).stdout))
    assert max(sizes.values()) < 0.15 * len(lines)


def test_a_report_holds_no_rare_word_and_no_private_data(tmp_path):
    secrets = ["13900001111", "138 0000 1111", "１３７００００１１１１", "li@example.org", "zhangsan", "李四四"]
    told = "电话13900001111或138 0000 1111或１３７００００１１１１，li@example.org 微信号：zhangsan @李四四"
    posts = write(tmp_path / "posts.txt", [*(f"足球 比赛 {n} {told}" for n in range(5)), "足球 onlyonce"])
    run = train(
        posts,
        tmp_path / "run",
        tokenizer="spaces",
        topics=2,
        sweeps=2,
        stopwords=write(tmp_path / "s", ["0000", "1111或１３７００００１１１１，li@example.org"]),
    )
    adlda("report", run, out=tmp_path / "alone.html")
    assert "onlyonce" not in (tmp_path / "alone.html").read_text()
    adlda("report", run, posts, out=tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "电话***或***或***，*** 微信号：*** ***" in page and not any(secret in page for secret in secrets)


def test_nothing_that_quotes_or_names_shows_private_data(tmp_path):
    plea = "求助 13800138765 床位 zhang8765@example.com 13800138765"
    texts = [plea if n % 12 == 5 else planted.posts(1, [n // 6 % 2], seed=n)[0] for n in range(600)]
    posts = write(
        tmp_path / "posts.tsv", ["date\ttext", *(f"2020-02-1{n % 6}\t{text}" for n, text in enumerate(texts))]
    )
    run, times, result = tmp_path / "run", {"time_column": "date"}, tmp_path / "trends.json"
    outputs = [
        adlda("train", posts, topics=3, out=run),
        adlda("compare", posts, topics=3, algorithms="gibbs", sweeps=5, out=tmp_path / "compared"),
        adlda("trends", run, posts, out=result, **times),
        adlda("report", run, posts, out=tmp_path / "page.html", **times),
        adlda("recommend", run, for_="-", from_=posts, excerpt=12, top=1, stdin=plea),
        adlda("inspect", write(tmp_path / "a.csv", [f"1,{plea}"]), status=2),
    ]
    history = base64.b64decode(json.loads(result.read_text())["history"]["base64"]).decode(errors="replace")
    shown = [done.stdout + done.stderr for done in outputs] + [result.read_text(), history]
    for text in [*shown, *((tmp_path / page).read_text() for page in ("page.html", "compared/comparison.html"))]:
        assert "13800138" not in text and "zhang8765" not in text
    assert '"text": "求助 *** 床位' in outputs[4].stdout and "求助" in history


def test_files_of_the_third_tokenizer_rules_open(tmp_path):
    stored = DATA / "sections/plain"
    assert adlda("infer", stored / "run", stored / "posts.txt").stdout == (stored / "mixes.jsonl").read_text()
    assert adlda("tokenize", stored / "posts.txt", model=stored / "run").stdout == (stored / "tokens.txt").read_text()
    for text in ("posts.txt", "posts.corpus"):
        run = shutil.copytree(stored / "run", tmp_path / text, ignore=shutil.ignore_patterns("model.adlda"))
        assert counts(train(stored / text, run, resume=True)) == counts(stored / "run")
