"""Reading tokens, and tokenising raw posts beside jieba."""

import json
import re
from collections import Counter
from pathlib import Path

from benchmarks.harness import Bench, row, table

CHINESE_WORD = re.compile("[\u4e00-\u9fff]{2,}")


def agreement(bench: Bench, corpus: Path, cuts: list[list[str]]) -> float:
    """The share of jieba's words of two or more characters that adlda finds too, each at most as often. `words`
    segments as `weibo` does, but keeps the markup, as jieba does."""
    ours = Counter(bench.adlda("tokenize", corpus, tokenizer="words", keep_function_words=True).output.split())
    theirs = Counter(word for cut in cuts for word in cut if CHINESE_WORD.fullmatch(word))
    return (ours & theirs).total() / theirs.total()


def run(bench: Bench) -> None:
    posts = bench.lines("weibo.train.txt")
    table(
        "`inspect` of segmented Weibo posts, the whole command.",
        ["posts", "cores", "seconds", "million tokens/s for each core"],
    )
    for count, cores in [(len(posts) // 10, 1), (len(posts) // 10 * 10, 1), (len(posts), 2)]:
        corpus = bench.write(posts[:count])
        done = min(
            (bench.adlda("inspect", corpus, json=True, cores=cores) for _ in range(3)), key=lambda run: run.seconds
        )
        row(f"{count:,}", cores, f"{done.seconds:.2f}", f"{done.json()['tokens'] / done.seconds / cores / 1e6:.1f}")

    raw = [line.partition("\t")[2] for line in bench.lines("weibo_dated.tsv")[1:]]
    corpus = bench.write(raw)
    jieba = bench.peer("jieba", corpus=corpus)
    cuts = json.loads((jieba["out"] / "words.json").read_text())
    table(
        f"{len(raw):,} raw posts on one core, learning words included.",
        ["tokenizer", "seconds", "against jieba", "jieba's words found"],
    )
    row("jieba", f"{jieba['seconds']:.1f}", "", "")
    seconds = bench.adlda("inspect", corpus, cores=1).seconds
    row("weibo", f"{seconds:.1f}", f"{jieba['seconds'] / seconds:.1f}×", f"{agreement(bench, corpus, cuts):.1%}")
