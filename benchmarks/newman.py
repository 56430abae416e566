"""The experiment of Newman, Asuncion, Smyth and Welling (2009, figure 5): do more shards cost perplexity?"""

import random
import statistics
from collections.abc import Sequence

import numpy as np

from benchmarks.completion import Completion, perplexity
from benchmarks.harness import Bench, row, table

SHARDS = (1, 10, 100)
CHAINS = {"kos": 10, "nips": 2}
# Held-out documents, and the paper's perplexities as read off its plot.
WORKS = {
    ("kos", 16): (430, (1593, 1585, 1583)),
    ("kos", 64): (430, (1401, 1393, 1395)),
    ("nips", 40): (150, (1572, 1576, 1573)),
    ("nips", 80): (150, (1420, 1428, 1428)),
}


def show(name: str, topics: int, estimate: str, perplexities: Sequence[float]) -> None:
    gaps = (f"{each:.0f} ({each / perplexities[0] - 1:+.1%})" for each in perplexities[1:])
    row(name, topics, estimate, f"{perplexities[0]:.0f}", *gaps)


def run(bench: Bench) -> None:
    table("Held-out perplexity, and its change from one shard.", ["corpus", "K", "from", "1 shard", "10", "100"])
    for (name, topics), (held_out, paper) in WORKS.items():
        if not bench.wants(name):
            continue
        documents = bench.documents(name)
        random.Random(1).shuffle(documents)
        training = bench.write(documents[held_out:])
        completion = Completion(bench, training, documents[:held_out])
        settings = {"topics": topics, "alpha": 0.1, "beta": 0.01, "sweeps": 500, "eval_every": 500}
        alone, averaged = [], []
        for shards in SHARDS:
            models = [bench.train(training, shards=shards, seed=seed + 1, **settings) for seed in range(CHAINS[name])]
            chains = [completion.probabilities(model, completion.infer(model, sweeps=150)) for model in models]
            alone.append(statistics.mean(map(perplexity, chains)))
            averaged.append(perplexity(np.mean(chains, axis=0)))
        show(name, topics, "one chain", alone)
        show(name, topics, f"{CHAINS[name]} chains averaged", averaged)
        show(name, topics, "the paper", paper)
