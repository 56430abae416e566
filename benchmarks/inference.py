"""Inference against MALLET's and tomotopy's. adlda imports MALLET's model, so only the inference differs."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.harness import Bench, Json, fixed_priors, row, table

POSTS, TOPICS = 10_000, 1000


def import_mallet(bench: Bench, counts: Path) -> Path:
    rows = (line.split() for line in counts.read_text().splitlines())
    cells = bench.write(f"{word}\t{cell.replace(':', chr(9))}" for _, word, *row in rows for cell in row)
    model = bench.fresh()
    bench.adlda("import", cells, "--from=counts", out=model, **fixed_priors(TOPICS))
    return model


def run(bench: Bench) -> None:
    corpus = bench.corpus("weibo")
    known = set(corpus.read_text().split())
    posts = [
        sorted((word for word in line.split() if word in known), key=str.encode)
        for line in bench.documents("weibo.test")
    ]
    posts = [post for post in posts if len(post) > 1][:POSTS]
    halves = bench.write(" ".join(post[::2]) for post in posts)
    settings: Json = fixed_priors(TOPICS) | {"corpus": corpus, "infer": halves}
    mallet = bench.mallet(sweeps=40, **settings)
    tomotopy = bench.peer("tomotopy", sweeps=2, give_up=1e9, **settings)  # Its cost does not depend on the topics.

    model, mixes = import_mallet(bench, mallet["out"] / "counts.txt"), bench.fresh(".npy")
    bench.adlda("infer", model, halves, out=mixes)
    loading, whole = (
        min(bench.adlda("infer", model, text, out=bench.fresh(), cores=1).seconds for _ in range(5))
        for text in (bench.write([]), halves)
    )

    bench.adlda("export", model, to="npy", out=bench.scratch / "topics.npy")
    topics = np.load(bench.scratch / "topics.npy").T.copy()
    ids = {word: index for index, word in enumerate((bench.scratch / "topics.words.txt").read_text().split())}

    def perplexity(shares: NDArray[np.float32]) -> str:
        logs = [
            np.log(topics[[ids[word] for word in post[1::2]]] @ mix) for post, mix in zip(posts, shares, strict=True)
        ]
        return f"{np.exp(-np.concatenate(logs).mean()):.0f}"

    table(f"The fitted halves of {POSTS:,} held-out posts, K = {TOPICS}, one core.", ["tool", "seconds", "perplexity"])
    row(
        "MALLET",
        f"{mallet['inference_seconds']:.2f}",
        perplexity(np.fromfile(mallet["out"] / "inferred.f32be", ">f4").reshape(-1, TOPICS)),
    )
    row("tomotopy", f"{tomotopy['inference_seconds']:.2f}", "")
    row("adlda, with reading and writing", f"{whole - loading:.2f}", perplexity(np.load(mixes)))
    row("adlda, starting and loading the model", f"{loading:.2f}", "")
    row(
        "ratio to the faster peer",
        f"**{min(mallet['inference_seconds'], tomotopy['inference_seconds']) / (whole - loading):.1f}×**",
        "",
    )
