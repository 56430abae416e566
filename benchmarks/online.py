"""One pass of online variational Bayes beside Vowpal Wabbit and gensim, and its memory."""

from benchmarks.harness import Bench, fixed_priors, metrics, row, table, training_seconds

MINIBATCH = 256


def race(bench: Bench, topics: int, count: int, peers: list[str]) -> None:
    corpus = bench.write(bench.documents("weibo")[:count])
    settings = fixed_priors(topics) | {"minibatch": MINIBATCH, "sweeps": 1}
    own = bench.train(corpus, algorithm="online-vb", cores=1, **settings)
    seconds = training_seconds(metrics(own))
    row(topics, f"{count:,}", "adlda", f"{count / seconds:,.0f}", "", f"{bench.scores(own)['npmi']:.3f}")
    for name in peers:
        peer = bench.peer(name, corpus=corpus, weighting="tf", **settings)
        npmi = bench.scores("--topic-words", peer["out"] / "topic_words.txt")["npmi"]
        row(
            topics,
            f"{count:,}",
            name,
            f"{count / peer['seconds']:,.0f}",
            f"{peer['seconds'] / seconds:.1f}×",
            f"{npmi:.3f}",
        )


def run(bench: Bench) -> None:
    # gensim updates its whole matrix for every minibatch, which sets how many posts can be afforded.
    for topics, count in [(100, 100_000), (1000, 20_000)]:
        if bench.wants(str(topics)):
            table(
                f"Weibo, one pass on one core, minibatch {MINIBATCH}.",
                ["K", "posts", "tool", "posts/s", "adlda's lead", "held-out NPMI"],
            )
            race(bench, topics, 250_000, ["vw"])
            race(bench, topics, count, ["vw", "gensim"])
    if bench.wants("memory"):
        table("Peak memory at K = 100 as the same posts are repeated.", ["posts", "MB"])
        for repeats in (1, 10):
            corpus = bench.write(bench.documents("weibo") * repeats)
            done = bench.adlda("train", corpus, out=bench.fresh(), algorithm="online-vb", topics=100, sweeps=1, cores=1)
            row(f"{250_000 * repeats:,}", f"{done.peak_mb:.0f}")
