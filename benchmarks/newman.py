"""What shards cost: in the default job, and in the experiment of Newman, Asuncion, Smyth and Welling (2009)."""

import random

import numpy as np

from benchmarks.completion import Completion, perplexity
from benchmarks.harness import Bench, Rows, means, quality

HELD_OUT, SHARDS = 430, (1, 10, 100)
#: For each K, as read off the paper's figure 5.
PAPER = {16: (1593, 1585, 1583), 64: (1401, 1393, 1395)}


def shards(bench: Bench) -> Rows:
    for topics in map(bench.topics, (100, 1000)):
        for count in (1, 64):
            figures = []
            for seed in bench.seeds:
                out = bench.fresh()
                done = bench.adlda("train", bench.corpus("weibo"), out=out, topics=topics, shards=count, seed=seed)
                figures.append(quality(bench.scores(out)) | {"CPU seconds": done.cpu_seconds})
            yield {"K": topics, "shards": count} | means(figures)


def newman(bench: Bench) -> Rows:
    documents = bench.documents("kos")
    random.Random(1).shuffle(documents)
    training = bench.write(documents[HELD_OUT:])
    completion = Completion(bench, training, documents[:HELD_OUT])
    settings = {"alpha": 0.1, "beta": 0.01, "sweeps": bench.sized(500, 5), "eval_every": 500}
    for topics, in_paper in PAPER.items():
        for count, theirs in zip(SHARDS, in_paper, strict=True):
            seeds = range(1, 1 + bench.sized(10, 2))
            models = [bench.train(training, topics=topics, shards=count, seed=seed, **settings) for seed in seeds]
            chains = [completion.probabilities(model, completion.infer(model, sweeps=150)) for model in models]
            yield {
                "K": topics,
                "shards": count,
                "one chain": np.mean([perplexity(chain) for chain in chains]),
                "ten chains averaged": perplexity(np.mean(chains, axis=0)),
                "the paper": theirs,
            }
