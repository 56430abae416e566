"""What --distinct finds among real posts, beside their exact Jaccard similarity, and what it costs."""

import random

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.harness import ADLDA, Bench, row, table

POSTS, SPAM = 20_000, 2000
ADVERTISEMENT = (
    "限时 秒杀 全场 包邮 旗舰店 正品 保温杯 不锈钢 便携 大容量 原价 券后 到手 库存 有限 手慢 点击 下单 赠送 杯刷"
)


def edited(post: str, words: list[str], generator: random.Random) -> str:
    """A tenth of its tokens, rounded without bias, are replaced."""
    tokens = post.split()
    for place in generator.sample(range(len(tokens)), int(len(tokens) / 10 + generator.random())):
        tokens[place] = generator.choice(words)
    return " ".join(tokens)


def left_out(bench: Bench, posts: list[str]) -> list[bool]:
    return [not line for line in bench.adlda("tokenize", bench.write(posts), distinct=True).output.splitlines()]


def unrelated(posts: list[str]) -> list[str]:
    """Those that have under half of their union of words in common with each earlier one."""
    sets = CountVectorizer(analyzer=str.split, binary=True, dtype=np.float32).fit_transform(posts)
    sizes, kept = np.asarray(sets.sum(axis=1)).ravel(), []
    for first in range(0, len(posts), 1000):
        shared = (sets[first : first + 1000] @ sets.T).toarray()
        similarity = np.tril(shared / (sizes[first : first + 1000, None] + sizes - shared), first - 1)
        kept += [posts[first + index] for index in np.flatnonzero(similarity.max(axis=1) < 0.5)]
    return kept


def accuracy(bench: Bench, posts: list[str]) -> None:
    generator, words = random.Random(1), " ".join(posts).split()
    originals = unrelated(posts)
    found = left_out(bench, originals + [edited(post, words, generator) for post in originals])
    table(f"{len(originals):,} unrelated posts, and a copy of each with edits.", ["unrelated joined", "copies found"])
    row(f"{np.mean(found[: len(originals)]):.2%}", f"{np.mean(found[len(originals) :]):.1%}")

    mixed = posts + [edited(ADVERTISEMENT, words, generator) for _ in range(SPAM)]
    generator.shuffle(mixed)
    corpus, spam_words = bench.write(mixed), set(ADVERTISEMENT.split())
    table(
        f"{SPAM:,} near-copies of an advertisement among them; K = 100.",
        ["flags", "its most words in a top ten, by seed"],
    )
    for flags in ([], ["--distinct"]):
        most = []
        for seed in (1, 2, 3):
            model = bench.fresh()
            bench.adlda("train", corpus, *flags, topics=100, seed=seed, out=model)
            topics = bench.adlda("topics", model, words=10, json=True).json()
            most.append(max(len(spam_words & {entry["word"] for entry in topic["words"]}) for topic in topics))
        row(" ".join(flags), most)


def cost(bench: Bench, posts: list[str]) -> None:
    """`inspect` always looks for copies. Reading alone is an `eval` of one topic."""
    raw = [line.partition("\t")[2] for line in bench.lines("weibo_dated.tsv")[1:]]
    topic = bench.write(["疫情 口罩"])
    table(
        "Reading on one core, the least of three.",
        ["posts", "seconds", "with the search", "added", "added bytes a post"],
    )
    for name, tokenizer, texts in [("raw", "weibo", raw), ("segmented", "spaces", posts)]:
        for count in (len(texts) // 10, len(texts) // 10 * 10):
            corpus = bench.write(texts[:count])
            reading = [ADLDA, "eval", "--topic-words", topic]
            plain, searched = (
                min(
                    (bench.run(*words, corpus, "--tokenizer", tokenizer, cores=1) for _ in range(3)),
                    key=lambda done: done.seconds,
                )
                for words in (reading, [ADLDA, "inspect", "--distinct", "--json"])
            )
            added, memory = searched.seconds / plain.seconds - 1, (searched.peak_mb - plain.peak_mb) * 1e6 / count
            row(f"{count:,} {name}", f"{plain.seconds:.2f}", f"{searched.seconds:.2f}", f"{added:.0%}", f"{memory:.0f}")


def run(bench: Bench) -> None:
    posts = bench.lines("weibo.train.txt")
    if bench.wants("accuracy"):
        accuracy(bench, posts[:POSTS])
    if bench.wants("cost"):
        cost(bench, posts)
