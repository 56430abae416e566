"""The experiment of Newman, Asuncion, Smyth and Welling (2009, figure 5): do more shards cost perplexity?"""

import random

from benchmarks.harness import Bench, row, table

SHARDS = (1, 10, 100)
# Held-out documents, and the paper's perplexities as read off its plot.
WORKS = {
    ("kos", 16): (430, (1593, 1585, 1583)),
    ("kos", 64): (430, (1401, 1393, 1395)),
    ("nips", 40): (150, (1572, 1576, 1573)),
    ("nips", 80): (150, (1420, 1428, 1428)),
}


def run(bench: Bench) -> None:
    table(
        "Held-out perplexity, with the paper's in brackets.",
        ["corpus", "K", *(f"{n} shards" for n in SHARDS), "largest gap"],
    )
    for (name, topics), (held_out, paper) in WORKS.items():
        if not bench.wants(name):
            continue
        documents = bench.documents(name)
        random.Random(1).shuffle(documents)
        training, test = bench.write(documents[held_out:]), bench.write(documents[:held_out])
        found = []
        for shards in SHARDS:
            model = bench.train(
                training, topics=topics, alpha=0.1, beta=0.01, sweeps=500, shards=shards, eval_every=500
            )
            found.append(bench.adlda("eval", model, test, sweeps=150, json=True).json()["perplexity"])
        gap = max(abs(each / found[0] - 1) for each in found)
        row(name, topics, *(f"{ours:.0f} ({theirs})" for ours, theirs in zip(found, paper, strict=True)), f"{gap:.1%}")
