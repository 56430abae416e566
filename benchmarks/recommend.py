"""`recommend` against a dense NumPy product, on one core."""

import json
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from benchmarks.harness import Bench, row, table

QUERIES, POSTS = 10_000, 500_000
CHECKED = 1000  # NumPy's cost is the same for every query, so it is timed on these and scaled.


def dense_roots(path: Path, count: int, topics: int) -> NDArray[np.float32]:
    matrix = np.zeros((count, topics), np.float32)
    with path.open() as lines:
        for mix, line in zip(matrix, lines, strict=False):
            for topic, share in json.loads(line)["topics"]:
                mix[topic] = share**0.5
    return matrix


def run(bench: Bench) -> None:
    texts = bench.write(bench.documents("weibo.test")[:QUERIES]), bench.write(bench.lines("weibo.train.txt")[:POSTS])
    table(
        f"{QUERIES:,} queries over {POSTS:,} posts. adlda's time is the whole command.",
        ["K", "adlda", "NumPy product and top 10", "ratio", "the product alone", "largest difference in score"],
    )
    for topics in (1000, 100):
        model, queries, posts = (
            bench.train(bench.corpus("weibo"), topics=topics, sweeps=60),
            bench.fresh(),
            bench.fresh(),
        )
        for text, out in zip(texts, (queries, posts), strict=True):
            bench.adlda("infer", model, text, out=out)
        done = bench.adlda("recommend", "--for", queries, "--from", posts, top=10, cores=1)

        wanted, candidates, best = dense_roots(queries, CHECKED, topics), dense_roots(posts, POSTS, topics), []
        multiplying, start = 0.0, time.perf_counter()
        with threadpool_limits(1):
            for block in np.split(wanted, 2):
                multiplying -= time.perf_counter()
                scores = block @ candidates.T
                multiplying += time.perf_counter()
                best += [np.sort(each[np.argpartition(each, -10)[-10:]])[::-1] for each in scores]
        seconds, multiplying = (time.perf_counter() - start) * QUERIES / CHECKED, multiplying * QUERIES / CHECKED
        found = [
            [match["score"] for match in json.loads(line)["matches"]] for line in done.output.splitlines()[:CHECKED]
        ]
        error = np.abs(np.array([each + [0] * (10 - len(each)) for each in found]) - best).max()
        row(
            topics,
            f"{done.seconds:.1f} s",
            f"{seconds:.0f} s",
            f"**{seconds / done.seconds:.0f}×**",
            f"{multiplying:.0f} s",
            f"{error:.0e}",
        )
