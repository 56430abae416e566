"""Inference against three peers'. adlda and scikit-learn take MALLET's model, so only the inference differs."""

import numpy as np

from benchmarks.completion import Completion, perplexity
from benchmarks.harness import Bench, Json, fixed_priors, row, table
from benchmarks.mallet_model import import_mallet

POSTS, TOPICS = 10_000, 1000
#: adlda is timed on so many copies of the posts, since one would take little longer than starting it.
COPIES = 20


def run(bench: Bench) -> None:
    corpus = bench.corpus("weibo")
    completion = Completion(bench, corpus, bench.documents("weibo.test"), POSTS)
    halves = completion.fitted
    settings: Json = fixed_priors(TOPICS) | {"corpus": corpus, "infer": halves}
    mallet = bench.mallet(sweeps=40, **settings)
    tomotopy = bench.peer("tomotopy", sweeps=2, give_up=1e9, **settings)  # Its cost does not depend on the topics.
    model, counts = import_mallet(bench, mallet["out"]), bench.fresh()
    bench.adlda("export", model, to="counts", out=counts)
    sklearn = bench.peer("sklearn_inference", counts=counts, **settings)

    def score(mixes: np.ndarray) -> str:
        return f"{perplexity(completion.probabilities(model, mixes)):.0f}"

    peers = {
        "MALLET": (mallet, score(np.fromfile(mallet["out"] / "inferred.f32be", ">f4").reshape(-1, TOPICS))),
        "tomotopy": (tomotopy, ""),
        "scikit-learn": (sklearn, score(np.load(sklearn["out"] / "inferred.npy"))),
    }
    title = f"The fitted halves of {POSTS:,} held-out posts, K = {TOPICS}, one core."
    table(title, ["tool", "seconds", "perplexity", "ratio to the fastest peer"])
    for name, (figures, scored) in peers.items():
        row(name, f"{figures['inference_seconds']:.2f}", scored, "")
    fastest = min(figures["inference_seconds"] for figures, _ in peers.values())
    many = bench.write(halves.read_text().splitlines() * COPIES)
    for method in ("gibbs", "cvb0"):
        runs = [bench.adlda("infer", model, many, out=bench.fresh(), method=method, cores=1) for _ in range(3)]
        seconds = min(done.seconds for done in runs) / COPIES
        scored = score(completion.infer(model, method=method))
        row(f"adlda, {method}", f"{seconds:.3f}", scored, f"**{fastest / seconds:.1f}×**")
