"""Tokenizing raw posts beside jieba."""

import json
import re
from collections import Counter
from pathlib import Path

from benchmarks.harness import Bench, Rows

CHINESE_WORD = re.compile("[\u4e00-\u9fff]{2,}")


def agreement(bench: Bench, corpus: Path, cuts: list[list[str]]) -> float:
    """The share of jieba's words of two or more characters that adlda finds too, each at most as often. `words`
    segments as `weibo` does, but keeps the markup, as jieba does."""
    ours = Counter(bench.adlda("tokenize", corpus, tokenizer="words", keep_function_words=True).output.split())
    theirs = Counter(word for cut in cuts for word in cut if CHINESE_WORD.fullmatch(word))
    return (ours & theirs).total() / theirs.total()


def tokenizing(bench: Bench) -> Rows:
    corpus = bench.write(line.partition("\t")[2] for line in bench.lines("weibo_dated.tsv")[1:])
    jieba, seconds = bench.peer("jieba", corpus=corpus), bench.adlda("inspect", corpus).seconds
    yield {
        "jieba's words found, %": 100 * agreement(bench, corpus, json.loads((jieba["out"] / "words.json").read_text())),
        "jieba's seconds": jieba["seconds"],
        "adlda's seconds": seconds,
        "ratio": jieba["seconds"] / seconds,
    }
