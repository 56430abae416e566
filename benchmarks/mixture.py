"""The mixture: against labels and a pretrained encoder, and beside LDA on Weibo."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.harness import Bench, row, table

SEEDS = range(1, 6)
WEIBO_POSTS = 100_000


def sort_texts(bench: Bench, corpus: Path, **named: Any) -> tuple[list[int], float]:
    """Each text's main topic, and the CPU seconds of training and inference."""
    model = bench.fresh()
    trained = bench.adlda("train", corpus, out=model, shards=2, cores=1, **named)
    inferred = bench.adlda("infer", model, corpus, cores=1)
    mixes = [json.loads(line)["topics"] for line in inferred.output.splitlines()]
    return [mix[0][0] if mix else -1 for mix in mixes], trained.cpu_seconds + inferred.cpu_seconds


def against_labels(bench: Bench) -> None:
    table(
        f"NMI, with K the number of labels; the mean of {len(SEEDS)} seeds.",
        ["corpus", "K", "mixture", "encoder", "CPU seconds, mixture", "encoder"],
    )
    for name in ("searchsnippets", "stackoverflow", "googlenews", "thucnews"):
        labels, corpus = bench.lines(f"{name}.labels.txt"), bench.corpus(name)
        topics, tokenizer = len(set(labels)), "words" if name == "thucnews" else "spaces"
        runs = [
            sort_texts(bench, corpus, algorithm="mixture", topics=topics, tokenizer=tokenizer, seed=seed)
            for seed in SEEDS
        ]
        ours, seconds = np.mean([[normalized_mutual_info_score(labels, found), cpu] for found, cpu in runs], axis=0)
        theirs = their_seconds = ""
        if name != "thucnews" and bench.wants("encoder"):
            peer = bench.peer("encoder", corpus=corpus, topics=topics, seeds=list(SEEDS))
            theirs = f"{np.mean([normalized_mutual_info_score(labels, found) for found in peer['clusters']]):.3f}"
            their_seconds = f"{peer['cpu_seconds']:.1f}"
        row(name, topics, f"{ours:.3f}", theirs, f"{seconds:.2f}", their_seconds)


def beside_lda(bench: Bench) -> None:
    table(
        f"{WEIBO_POSTS:,} Weibo posts with the defaults, on two threads; the mean of 3 seeds.",
        ["K", "algorithm", "NPMI", "diversity", "perplexity", "CPU seconds", "MB"],
    )
    corpus = bench.write(bench.documents("weibo")[:WEIBO_POSTS])
    for topics in (100, 1000):
        for algorithm in ("gibbs", "mixture"):
            figures = []
            for seed in SEEDS[:3]:
                model = bench.fresh()
                done = bench.adlda("train", corpus, out=model, topics=topics, algorithm=algorithm, seed=seed, cores=2)
                scores = bench.scores(model)
                figures.append(
                    [scores["npmi"], scores["diversity"], scores["perplexity"], done.cpu_seconds, done.peak_mb]
                )
            means = np.mean(figures, axis=0)
            row(topics, algorithm, *(f"{mean:.3f}" for mean in means[:2]), *(f"{mean:.0f}" for mean in means[2:]))


def run(bench: Bench) -> None:
    for name, part in [("labels", against_labels), ("weibo", beside_lda)]:
        if bench.wants(name):
            part(bench)
