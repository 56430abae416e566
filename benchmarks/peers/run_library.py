"""Fits and transforms with one of the Python libraries, from strings in a pandas column."""

import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import tomotopy
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer

import adlda
from benchmarks.peers import settings, write_topics

SINGLE_POSTS, SINGLE_SECONDS = 2000, 4
#: The topics' words, and the function that transforms.
Fitted = tuple[Callable[[], Any], Callable[[Sequence[str]], Any]]
run = settings()


def fit_adlda(posts: Sequence[str]) -> Fitted:
    model = adlda.LDA(run.topics, random_state=run.seed, n_jobs=run.threads).fit(posts)
    return lambda: model.topics()["words"], model.transform


def fit_tomotopy(posts: Sequence[str]) -> Fitted:
    model = tomotopy.LDAModel(k=run.topics, seed=run.seed)
    for post in posts:
        model.add_doc(post.split())
    model.train(200, workers=run.threads)
    return (
        lambda: ([word for word, _ in model.get_topic_words(topic)] for topic in range(run.topics)),
        # Each the quicker way: apart, many posts take it many times as long.
        lambda new: model.infer(
            [model.make_doc(post.split()) for post in new], workers=min(run.threads, len(new)), together=len(new) > 1
        ),
    )


def fit_sklearn(posts: Sequence[str]) -> Fitted:
    vectorizer = CountVectorizer(analyzer=str.split)
    model = LatentDirichletAllocation(run.topics, random_state=run.seed, n_jobs=run.threads)
    model.fit(vectorizer.fit_transform(posts))
    return (
        lambda: vectorizer.get_feature_names_out()[np.argsort(-model.components_)[:, :10]],
        lambda new: model.set_params(n_jobs=min(run.threads, len(new))).transform(vectorizer.transform(new)),
    )


def megabytes(name: str) -> float:
    return int(Path("/proc/self/status").read_text().partition(f"{name}:")[2].split()[0]) * 1024 / 1e6


def timed(work: Callable[..., Any], *arguments: object) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(*arguments), time.perf_counter() - start


posts, new = (Path(path).read_text().split("\n")[:-1] for path in (run.corpus, run.infer))
column = pd.Series(posts)
before = megabytes("VmRSS")
Path("/proc/self/clear_refs").write_text("5")  # The peak counts from here.
(topics, transform), seconds = timed(globals()[f"fit_{run.library}"], column)
figures = {"fit": seconds, "mb": megabytes("VmHWM") - before}
write_topics(run.out, topics())
figures["transform"] = timed(transform, new)[1]
latencies: list[float] = []
for post in new[:SINGLE_POSTS]:
    if sum(latencies) < SINGLE_SECONDS:
        latencies.append(timed(transform, [post])[1])
figures["median"], figures["p99"] = np.percentile(latencies, [50, 99])
print(json.dumps(figures))
