"""Inference against MALLET's and tomotopy's. adlda imports MALLET's model, so only the inference differs."""

import numpy as np

from benchmarks.completion import Completion, perplexity
from benchmarks.harness import Bench, Json, fixed_priors, row, table
from benchmarks.mallet_model import import_mallet

POSTS, TOPICS = 10_000, 1000


def run(bench: Bench) -> None:
    corpus = bench.corpus("weibo")
    completion = Completion(bench, corpus, bench.documents("weibo.test"), POSTS)
    halves = completion.fitted
    settings: Json = fixed_priors(TOPICS) | {"corpus": corpus, "infer": halves}
    mallet = bench.mallet(sweeps=40, **settings)
    tomotopy = bench.peer("tomotopy", sweeps=2, give_up=1e9, **settings)  # Its cost does not depend on the topics.

    model = import_mallet(bench, mallet["out"])
    loading, whole = (
        min(bench.adlda("infer", model, text, out=bench.fresh(), cores=1).seconds for _ in range(5))
        for text in (bench.write([]), halves)
    )

    def score(mixes: np.ndarray) -> str:
        return f"{perplexity(completion.probabilities(model, mixes)):.0f}"

    table(f"The fitted halves of {POSTS:,} held-out posts, K = {TOPICS}, one core.", ["tool", "seconds", "perplexity"])
    row(
        "MALLET",
        f"{mallet['inference_seconds']:.2f}",
        score(np.fromfile(mallet["out"] / "inferred.f32be", ">f4").reshape(-1, TOPICS)),
    )
    row("tomotopy", f"{tomotopy['inference_seconds']:.2f}", "")
    row("adlda, with reading and writing", f"{whole - loading:.2f}", score(completion.infer(model)))
    row("adlda, starting and loading the model", f"{loading:.2f}", "")
    row(
        "ratio to the faster peer",
        f"**{min(mallet['inference_seconds'], tomotopy['inference_seconds']) / (whole - loading):.1f}×**",
        "",
    )
