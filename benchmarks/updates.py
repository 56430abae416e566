"""A line of daily updates: whether topics stay alive, the model bounded, and its perplexity level."""

import shutil
from pathlib import Path

from benchmarks.harness import Bench, row, table

POSTS, DAYS, SHOWN = 5000, 140, (0, 5, 15, 30, 70, 140)
#: A topic with less than this part of an even share is dead.
DEAD = 0.05


def leading_words(bench: Bench, model: Path) -> list[set[str]]:
    return [{entry["word"] for entry in topic["words"]} for topic in bench.adlda("topics", model, json=True).json()]


def follow(bench: Bench, posts: list[str], algorithm: str, topics: int, first_posts: int, days: int = DAYS) -> None:
    test = bench.write(bench.lines("weibo.test.txt")[:20_000])
    model = bench.train(bench.write(posts[-first_posts:]), topics=topics, algorithm=algorithm, shards=2)
    first_words = leading_words(bench, model)
    for day in range(days + 1):
        if day:
            earlier, text = model, bench.write(posts[(day - 1) * POSTS : day * POSTS])
            model = bench.train(text, **{"from": earlier}, shards=2, sweeps=100 if algorithm == "gibbs" else 10)
            shutil.rmtree(earlier)
        if day in SHOWN:
            shares = [topic["share"] for topic in bench.adlda("topics", model, json=True).json()]
            scores = bench.evaluate(model, test)
            kept = [len(old & new) for old, new in zip(first_words, leading_words(bench, model), strict=True)]
            row(
                algorithm,
                topics,
                day,
                sum(share < DEAD / topics for share in shares),
                f"{max(shares):.1%}",
                f"{(model / 'model.adlda').stat().st_size / 1e6:.2f}",
                f"{scores['perplexity']:.0f}",
                f"{scores['npmi']:.3f}",
                f"{sum(kept) / topics:.1f}",
            )


def run(bench: Bench) -> None:
    posts = bench.lines("weibo.train.txt")
    table(
        f"A model of 30,000 posts, and {DAYS} updates of {POSTS:,}.",
        ["algorithm", "K", "day", "dead", "largest", "MB", "perplexity", "NPMI", "first top 10 kept"],
    )
    for algorithm, topics in [("gibbs", 100), ("online-vb", 50)]:
        if bench.wants(algorithm):
            follow(bench, posts, algorithm, topics, 30_000)
