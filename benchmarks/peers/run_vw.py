"""Vowpal Wabbit's own driver. Words are given as numbers, which it does not hash, so none collide."""

import json
import math
import time
from collections import Counter
from pathlib import Path

import numpy as np
import vowpalwabbit

from benchmarks.peers import documents, settings, write_topics

run = settings()
out = Path(run.out)
texts = documents(run.corpus)
frequencies = Counter(word for text in texts for word in set(text))
words = sorted(frequencies)
ids = {word: index for index, word in enumerate(words)}


def example(text: list[str]) -> str:
    weights: dict[str, float] = dict(Counter(text))
    if run.weighting == "tfidf":
        weights = {word: count * math.log(len(texts) / frequencies[word]) for word, count in weights.items()}
        scale = len(text) / sum(weights.values())
        weights = {word: weight * scale for word, weight in weights.items()}
    return "| " + " ".join(f"{ids[word]}:{weight:.5g}" for word, weight in weights.items()) + "\n"


(out / "data.vw").write_text("".join(map(example, texts)) * run.sweeps)
start = time.perf_counter()
workspace = vowpalwabbit.Workspace(
    f"--lda {run.topics} --lda_alpha {run.alpha} --lda_rho {run.beta} --lda_D {len(texts)} --minibatch {run.minibatch} "
    f"--example_queue_limit {2 * run.minibatch} -b {len(words).bit_length()} --quiet -d {out}/data.vw "
    f"--readable_model {out}/model.txt"
)
seconds = time.perf_counter() - start
workspace.finish()  # This writes the model, and is not timed.

with (out / "model.txt").open() as lines:
    rows = (line for line in lines if len(line.split(maxsplit=4)) > 4 and line[0].isdigit())
    counts = np.loadtxt(rows, dtype=np.float32, max_rows=len(words))[:, 1:]
(out / "model.txt").unlink()
best = np.argpartition(-counts, 10, axis=0)[:10].T
write_topics(run.out, ([words[index] for index in topic] for topic in best))
print(json.dumps({"seconds": seconds}))
