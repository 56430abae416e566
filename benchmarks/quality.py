"""The defaults against MALLET with optimised priors, and how well a daily update keeps the topics."""

import numpy as np

from benchmarks.harness import Bench, metrics, row, table


def compare_defaults(bench: Bench) -> None:
    corpus, sweeps = bench.corpus("weibo"), 200
    mallet = bench.mallet(corpus=corpus, topics=100, alpha=0.05, beta=0.01, sweeps=sweeps, optimize=10)
    own = bench.train(corpus, topics=100, sweeps=sweeps, ranks=2)
    table(f"Weibo, K = 100, {sweeps} sweeps, scored on the held-out posts.", ["trainer", "PMI", "NPMI"])
    for name, scores in [
        ("adlda, defaults, 2 ranks", bench.scores(own)),
        ("MALLET, optimised priors", bench.scores("--topic-words", mallet["out"] / "topic_words.txt")),
    ]:
        row(name, f"{scores['pmi']:.3f}", f"{scores['npmi']:.3f}")


def check_update(bench: Bench) -> None:
    posts = bench.lines("weibo.train.txt")
    table("An update on the next 250,000 posts.", ["K", "topics nearest to their old selves", "NPMI before", "after"])
    for topics in (100, 1000):
        settings = {"sweeps": 100, "test": bench.corpus("weibo.test")}
        old = bench.train(bench.corpus("weibo"), topics=topics, **settings)
        new = bench.train(bench.write(posts[250_000:500_000]), **settings, **{"from": old})
        roots, columns = [], []
        for model in (old, new):
            bench.adlda("export", model, to="npy", out=model / "topics.npy")
            roots.append(np.sqrt(np.load(model / "topics.npy")))
            columns.append({word: index for index, word in enumerate((model / "topics.words.txt").read_text().split())})
        nearest = (roots[1][:, [columns[1][word] for word in columns[0]]] @ roots[0].T).argmax(axis=1)
        row(
            topics,
            f"{np.mean(nearest == np.arange(topics)):.1%}",
            *(f"{metrics(m)[-1]['npmi']:.3f}" for m in (old, new)),
        )


def run(bench: Bench) -> None:
    if bench.wants("defaults"):
        compare_defaults(bench)
    if bench.wants("update"):
        check_update(bench)
