"""Reading tokens, and tokenising raw posts beside jieba."""

import json
import re
from collections import Counter

from benchmarks.harness import Bench, row, table

JIEBA_DICTIONARY = "/usr/lib/python3/dist-packages/jieba/dict.txt"
CHINESE_WORD = re.compile("[\u4e00-\u9fff]{2,}")


def agreement(bench: Bench, posts: list[str], cuts: list[list[str]], *flags: str) -> float:
    """The share of jieba's words of two or more characters that adlda finds too, each at most as often."""
    run = bench.fresh()
    bench.adlda(
        "train", bench.write(posts), *flags, tokenizer="words", keep_function_words=True, topics=1, sweeps=1, out=run
    )
    cells = (line.split("\t") for line in bench.adlda("export", run, to="counts", out="-").output.splitlines())
    ours = Counter({word: int(count) for word, _, count in cells})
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
    for name, flags in [("weibo", []), ("weibo with jieba's dictionary", ["--dictionary", JIEBA_DICTIONARY])]:
        seconds = bench.adlda("inspect", corpus, *flags, tokenizer="weibo", cores=1).seconds
        row(name, f"{seconds:.1f}", f"{jieba['seconds'] / seconds:.1f}×", f"{agreement(bench, raw, cuts, *flags):.1%}")
