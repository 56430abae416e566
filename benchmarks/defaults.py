"""The default job. ONLY takes mallet-100, mallet-1000, large, and small or one of its corpora."""

import math
import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.harness import ADLDA, Bench, Json, flags, metrics, row, table, training_seconds
from benchmarks.mallet_model import import_mallet

SEEDS, TOPICS, MALLET_SWEEPS = (1, 2, 3), (100, 1000), 300
SMALL = {"60000": 100, "250000": 100, "news20": 50, "kos": 50, "searchsnippets": 8, "stackoverflow": 20}
QUALITY = ["perplexity", "NPMI", "diversity"]


def summary(runs: list[Json]) -> Json:
    """The median of the costs, and the mean of the scores."""
    means = {key: statistics.mean(each[key] for each in runs) for key in ("perplexity", "npmi", "diversity")}
    return means | {key: statistics.median(each[key] for each in runs) for key in ("seconds", "sweeps")}


def quality(scores: Json) -> list[str]:
    return [f"{scores['perplexity']:.0f}", f"{scores['npmi']:.3f}", f"{scores['diversity']:.2f}"]


def cells(result: Json) -> list[str]:
    return [f"{result['seconds']:.1f}", result["sweeps"], *quality(result)]


def command(bench: Bench, program: Path, texts: tuple[Path, Path], **named: Any) -> Json:
    """The whole command on one thread for each seed, in processor time, scored on the second text."""
    runs = []
    for seed in SEEDS:
        out = bench.fresh()
        done = bench.run(program, "train", texts[0], *flags(out=out, seed=seed, threads=1, **named))
        scores = bench.evaluate(out, texts[1])
        runs.append(scores | {"seconds": done.cpu_seconds, "sweeps": len(metrics(out))})
    return summary(runs)


def side_by_side(bench: Bench, texts: tuple[Path, Path], **named: Any) -> list[Json]:
    """The release and this build at the same time, so that a busy machine slows both alike."""
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda program: command(bench, program, texts, **named), (bench.release(), ADLDA)))


def race(bench: Bench, corpus: Path, topics: int, seed: int, perplexity: float) -> Json:
    """Up to the first of every fifth sweep that reaches the perplexity."""
    out = bench.fresh()
    for sweeps in (1, *range(5, 501, 5)):
        bench.adlda("train", corpus, out=out, topics=topics, seed=seed, sweeps=sweeps, resume=True, cores=1)
        if (scores := bench.scores(out))["perplexity"] <= perplexity:
            return scores | {"seconds": training_seconds(metrics(out)), "sweeps": sweeps}
    raise RuntimeError(f"adlda did not reach {perplexity}")


def against_mallet(bench: Bench, topics: int) -> None:
    corpus = bench.corpus("weibo.train")
    mallet = bench.mallet(corpus=corpus, topics=topics, alpha=5 / topics, beta=0.01, sweeps=MALLET_SWEEPS, optimize=10)
    theirs = bench.scores(import_mallet(bench, mallet["out"])) | {"seconds": mallet["seconds"], "sweeps": MALLET_SWEEPS}
    table("Time to MALLET's perplexity, on one core.", ["K", "tool", "seconds", "sweeps", *QUALITY, "ratio"])
    row(topics, "MALLET", *cells(theirs), "")
    own = summary([race(bench, corpus, topics, seed, theirs["perplexity"]) for seed in SEEDS])
    row(topics, "adlda", *cells(own), f"**{theirs['seconds'] / own['seconds']:.1f}×**")


def small_corpora(bench: Bench) -> None:
    table("One core. A tenth is held out.", ["corpus", "K", "program", "seconds", "sweeps", *QUALITY, "ratio"])
    for name, topics in SMALL.items():
        if not bench.wants("small") and not bench.wants(name):
            continue
        is_weibo = name.isdigit()  # The number of posts to train on.
        documents = bench.lines("weibo.train.txt")[: math.ceil(int(name) / 0.9)] if is_weibo else bench.documents(name)
        texts = (bench.write(line for at, line in enumerate(documents) if at % 10), bench.write(documents[::10]))
        old, own = side_by_side(bench, texts, topics=topics)
        row(name, topics, "the release", *cells(old), "")
        row(name, topics, "this build", *cells(own), f"**{old['seconds'] / own['seconds']:.1f}×**")


def many_topics(bench: Bench) -> None:
    table("All training posts, on one core.", ["K", "seconds", "perplexity", "NPMI", "tiny topics", "near-duplicates"])
    for topics in (2000, 5000, 10_000):
        out = bench.fresh()
        seconds = bench.adlda("train", bench.corpus("weibo.train"), out=out, topics=topics, cores=1).seconds
        scores, listed = bench.scores(out), bench.adlda("topics", out, json=True).json()
        tiny = sum(topic["share"] < 1 / topics / 20 for topic in listed) / topics
        quality = f"{scores['perplexity']:.0f}", f"{scores['npmi']:.3f}", f"{tiny:.1%}", len(scores["duplicates"])
        row(topics, f"{seconds:.0f}", *quality)


def run(bench: Bench) -> None:
    if bench.wants("large"):
        many_topics(bench)
    for topics in TOPICS:
        if bench.wants(f"mallet-{topics}"):
            against_mallet(bench, topics)
    if any(map(bench.wants, ("small", *SMALL))):
        small_corpora(bench)
