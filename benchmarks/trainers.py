"""Which trainer, weighting and pooling give the best topics on Weibo."""

from pathlib import Path
from typing import Any

from benchmarks.harness import Bench, Json, Rows, means, quality

TOPICS, POSTS = 100, 100_000


def mean_quality(bench: Bench, corpus: Path, test: Path, **named: Any) -> Json:
    return means(quality(bench.evaluate(bench.train(corpus, seed=seed, **named), test)) for seed in bench.seeds)


def trainers(bench: Bench) -> Rows:
    corpus, test, topics = (
        bench.write(bench.documents("weibo")[:POSTS]),
        bench.corpus("weibo.test"),
        bench.topics(TOPICS),
    )
    for algorithm, weighting in [
        ("gibbs", "tf"),
        ("gibbs", "tfidf"),
        ("mixture", "tf"),
        ("batch-vb", "tf"),
        ("online-vb", "tf"),
        ("online-vb", "tfidf"),
    ]:
        figures = mean_quality(bench, corpus, test, topics=topics, algorithm=algorithm, weighting=weighting)
        yield {"trainer": f"`{algorithm}`", "weighting": f"`{weighting}`"} | figures
    for weighting in ("tf", "tfidf"):
        vw = bench.peer(
            "vw", corpus=corpus, topics=topics, alpha=0.1, beta=0.1, minibatch=256, sweeps=2, weighting=weighting
        )
        scores = bench.scores("--topic-words", vw["out"] / "topic_words.txt")
        yield {"trainer": "Vowpal Wabbit", "weighting": f"`{weighting}`"} | quality(scores)


def pooling(bench: Bench) -> Rows:
    header, *posts = bench.lines("weibo_authors.tsv")
    training = bench.write([header, *(post for index, post in enumerate(posts) if index % 5)], ".tsv")
    test = bench.write([header, *posts[::5]], ".tsv")
    for algorithm in ("gibbs", "online-vb"):
        for documents, grouping in [("posts", {}), ("authors", {"group_by": "author"})]:
            figures = mean_quality(bench, training, test, topics=50, algorithm=algorithm, **grouping)
            yield {"trainer": f"`{algorithm}`", "documents": documents} | figures
