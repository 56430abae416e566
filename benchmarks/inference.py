"""Inference against three peers'. adlda and scikit-learn take MALLET's model, so only the inference differs."""

import numpy as np

from benchmarks.completion import Completion, perplexity
from benchmarks.harness import Bench, Json, Rows, fixed_priors_for
from benchmarks.mallet_model import import_mallet

POSTS, TOPICS = 10_000, 1000
#: adlda is timed on so many copies of the posts, since one would take little longer than starting it.
COPIES = 20


def inference(bench: Bench) -> Rows:
    corpus = bench.corpus("weibo")
    completion = Completion(bench, corpus, bench.documents("weibo.test"), POSTS)
    halves = completion.fitted
    settings: Json = fixed_priors_for(TOPICS) | {"corpus": corpus, "infer": halves}
    mallet = bench.mallet(sweeps=40, **settings)
    tomotopy = bench.peer("tomotopy", sweeps=2, give_up=1e9, **settings)  # Its cost does not depend on the topics.
    model, counts = import_mallet(bench, mallet["out"]), bench.fresh()
    bench.adlda("export", model, to="counts", out=counts)
    sklearn = bench.peer("sklearn_inference", counts=counts, **settings)

    def score(mixes: np.ndarray) -> float:
        return perplexity(completion.probabilities(model, mixes))

    peers = {
        "MALLET": (mallet, score(np.fromfile(mallet["out"] / "inferred.f32be", ">f4").reshape(-1, TOPICS))),
        "tomotopy": (tomotopy, None),
        "scikit-learn": (sklearn, score(np.load(sklearn["out"] / "inferred.npy"))),
    }
    for name, (figures, scored) in peers.items():
        yield {"tool": name, "perplexity": scored, "seconds": figures["inference_seconds"]}
    fastest = min(figures["inference_seconds"] for figures, _ in peers.values())
    many = bench.write(halves.read_text().splitlines() * COPIES)
    for name, method in [("adlda, `--method gibbs`", "gibbs"), ("adlda", "cvb0")]:
        seconds = (
            min(bench.adlda("infer", model, many, out=bench.fresh(), method=method).seconds for _ in range(3)) / COPIES
        )
        scored = score(completion.infer(model, method=method))
        yield {"tool": name, "perplexity": scored, "seconds": seconds, "ratio": fastest / seconds}
