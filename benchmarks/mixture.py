"""Clustering short texts with the mixture and with LDA, beside a pretrained encoder."""

import numpy as np
from sklearn.metrics import normalized_mutual_info_score as nmi

from benchmarks.harness import Bench, Json, Rows, means


def by_adlda(bench: Bench, name: str, labels: list[str], seed: int) -> Json:
    corpus, mixture, topics = bench.corpus(name), bench.fresh(), len(set(labels))
    settings: Json = {"topics": topics, "tokenizer": "spaces", "seed": seed}
    done = bench.adlda("train", corpus, out=mixture, algorithm="mixture", **settings)
    return {
        "NMI, `mixture`": nmi(labels, bench.main_topics(mixture, corpus)),
        "NMI, `gibbs`": nmi(labels, bench.main_topics(bench.train(corpus, **settings), corpus)),
        "CPU seconds, `mixture`": done.cpu_seconds,
    }


def clustering(bench: Bench) -> Rows:
    for name in ("searchsnippets", "stackoverflow", "googlenews"):
        labels = bench.lines(f"{name}.labels.txt")
        encoder = bench.peer("encoder", corpus=bench.corpus(name), topics=len(set(labels)), seeds=bench.seeds)
        yield {
            "corpus": name,
            "K": len(set(labels)),
            "NMI, encoder": np.mean([nmi(labels, found) for found in encoder["clusters"]]),
            **means(by_adlda(bench, name, labels, seed) for seed in bench.seeds),
            "CPU seconds, encoder": encoder["cpu_seconds"],
        }
