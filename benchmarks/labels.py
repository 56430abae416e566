"""Short texts with labels: do the top topics follow them, and do recommendations?"""

import json
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.harness import Bench, row, table

SEEDS, SWEEPS = range(1, 6), 500


def tfidf_precision(texts: list[str], labels: list[str]) -> float:
    vectors, classes, hits = (
        TfidfVectorizer(analyzer=str.split, dtype=np.float32).fit_transform(texts),
        np.array(labels),
        0,
    )
    for first in range(0, len(texts), 1000):
        scores = (vectors[first : first + 1000] @ vectors.T).toarray()
        np.fill_diagonal(scores[:, first:], -1)
        hits += (classes[np.argpartition(-scores, 10, axis=1)[:, :10]] == classes[first : first + 1000, None]).sum()
    return hits / (10 * len(texts))


def topic_precision(bench: Bench, mixes: Path, labels: list[str]) -> float:
    rows = map(json.loads, bench.adlda("recommend", "--for", mixes, "--from", mixes, top=10).output.splitlines())
    hits = sum(
        labels[int(match["id"]) - 1] == label
        for found, label in zip(rows, labels, strict=True)
        for match in found["matches"]
    )
    return hits / (10 * len(labels))


def run(bench: Bench) -> None:
    table(
        f"K is the number of labels; {SWEEPS} sweeps; the mean of {len(SEEDS)} seeds.",
        ["corpus", "K", "NMI, adlda", "NMI, MALLET", "precision at 10, `recommend`", "TF-IDF cosine"],
    )
    for name in filter(bench.wants, ["searchsnippets", "stackoverflow", "googlenews"]):
        # The files are in the order of their labels, which would decide ties in favour of a match.
        pairs = list(zip(bench.documents(name), bench.lines(f"{name}.labels.txt"), strict=True))
        texts, labels = map(
            list, zip(*(pairs[index] for index in np.random.default_rng(1).permutation(len(pairs))), strict=True)
        )
        corpus, topics, figures = bench.write(texts), len(set(labels)), []
        for seed in SEEDS:
            mixes = bench.fresh()
            bench.adlda(
                "infer", bench.train(corpus, topics=topics, sweeps=SWEEPS, seed=seed, shards=2), corpus, out=mixes
            )
            ours = [json.loads(line)["topics"][0][0] for line in mixes.read_text().splitlines()]
            mallet = bench.mallet(
                corpus=corpus,
                topics=topics,
                alpha=5 / topics,
                beta=0.01,
                sweeps=SWEEPS,
                optimize=10,
                seed=seed,
                mixes="true",
            )
            theirs = np.fromfile(mallet["out"] / "mixes.f32be", ">f4").reshape(-1, topics).argmax(axis=1)
            figures.append(
                [
                    *(normalized_mutual_info_score(labels, top) for top in (ours, theirs)),
                    topic_precision(bench, mixes, labels),
                ]
            )
        row(
            name, topics, *(f"{mean:.3f}" for mean in np.mean(figures, axis=0)), f"{tfidf_precision(texts, labels):.3f}"
        )
