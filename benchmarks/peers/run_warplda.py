"""WarpLDA (Chen, Li, Zhu and Chen, 2016), as topica packages it."""

import gzip
import json
import time
from pathlib import Path

import topica

from benchmarks.peers import documents, settings, write_model

run = settings()
corpus = topica.Corpus.from_documents(documents(run.corpus))


def fitted(sweeps: int) -> tuple[topica.LDA, float]:
    model = topica.LDA(run.topics, alpha_sum=run.topics * run.alpha, beta=run.beta, optimize_interval=0, sampler="warp")
    start = time.perf_counter()
    model.fit(corpus, iters=sweeps, num_samples=1, sample_interval=1, keep_theta_draws=False, check_every=0)
    return model, time.perf_counter() - start


# `fit` also makes dense matrices of its results. The other tools are timed without that, so it is taken off.
overhead = fitted(1)[1]
model, seconds = fitted(1 + run.sweeps)
model.save_state(str(state := Path(run.out, "state.gz")))
with gzip.open(state, "rt") as lines:
    rows = (line.split() for line in lines if not line.startswith("#"))
    write_model(run, ((word, int(topic)) for *_, word, topic in rows))
print(json.dumps({"seconds": seconds - overhead}))
