"""The defaults against MALLET with optimised priors."""

from benchmarks.harness import Bench, row, table


def run(bench: Bench) -> None:
    corpus, sweeps = bench.corpus("weibo"), 200
    mallet = bench.mallet(corpus=corpus, topics=100, alpha=0.05, beta=0.01, sweeps=sweeps, optimize=10)
    own = bench.train(corpus, topics=100, sweeps=sweeps, ranks=2)
    table(f"Weibo, K = 100, {sweeps} sweeps, scored on the held-out posts.", ["trainer", "PMI", "NPMI"])
    for name, scores in [
        ("adlda, defaults, 2 ranks", bench.scores(own)),
        ("MALLET, optimised priors", bench.scores("--topic-words", mallet["out"] / "topic_words.txt")),
    ]:
        row(name, f"{scores['pmi']:.3f}", f"{scores['npmi']:.3f}")
