"""One pass of online variational Bayes beside Vowpal Wabbit's."""

from benchmarks.harness import Bench, Rows, fixed_priors_for, training_seconds


def online_vb(bench: Bench) -> Rows:
    corpus = bench.corpus("weibo")
    for topics in (100, 1000):
        settings = fixed_priors_for(topics) | {"minibatch": 256, "sweeps": 1}
        own = bench.train(corpus, algorithm="online-vb", **settings)
        vw = bench.peer("vw", corpus=corpus, weighting="tf", **settings)
        yield {
            "K": topics,
            "VW's NPMI": bench.scores("--topic-words", vw["out"] / "topic_words.txt")["npmi"],
            "adlda's NPMI": bench.scores(own)["npmi"],
            "VW's seconds": vw["seconds"],
            "adlda's seconds": training_seconds(own),
            "ratio": vw["seconds"] / training_seconds(own),
        }
