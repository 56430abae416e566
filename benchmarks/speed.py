"""Training's time to quality, against MALLET, tomotopy and WarpLDA."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.harness import Bench, Json, Rows, fixed_priors_for, means, metrics, quality, training_seconds
from benchmarks.mallet_model import import_mallet

WORKS = [("weibo", 100), ("weibo", 1000), ("nips", 100), ("news20", 1000)]
HELD_OUT_POSTS = 20_000


def progress(bench: Bench, corpus: Path, held_out: Path, goal: float, **settings: Any) -> Iterator[Json]:
    """adlda's figures at ever later sweeps, until its perplexity reaches the goal or it gives up."""
    out, peak_mb, sweeps = bench.fresh(), 0.0, 1
    while sweeps < bench.sized(1000, 5):
        peak_mb = max(peak_mb, bench.adlda("train", corpus, out=out, sweeps=sweeps, resume=True, **settings).peak_mb)
        scores = bench.evaluate(out, held_out)
        yield {"seconds": training_seconds(out), "sweeps": sweeps, "MB": peak_mb} | quality(scores)
        if scores["perplexity"] <= goal:
            return
        sweeps += max(3, sweeps // 4)


def on_reaching(goal: float, runs: list[list[Json]]) -> Json:
    """The mean of the runs where they first reach the perplexity. It is empty if one never does."""
    firsts = [next((look for look in run if look["perplexity"] <= goal), {}) for run in runs]
    return means(firsts) if all(firsts) else {}


def whole_run(bench: Bench, corpus: Path, **named: Any) -> tuple[Path, Json]:
    out = bench.fresh()
    done = bench.adlda("train", corpus, out=out, **named)
    return out, {"seconds": done.seconds, "sweeps": len(metrics(out)), "MB": done.peak_mb}


def default_job(bench: Bench) -> Rows:
    corpus, held_out, sweeps = bench.corpus("weibo.train"), bench.corpus("weibo.test"), bench.sized(300, 30)
    for topics in map(bench.topics, (100, 1000)):
        mallet = bench.mallet(corpus=corpus, topics=topics, alpha=5 / topics, beta=0.01, sweeps=sweeps, optimize=10)
        theirs = quality(bench.scores(import_mallet(bench, mallet["out"])))
        costs = {"seconds": mallet["seconds"], "sweeps": sweeps, "MB": mallet["peak_mb"]}
        yield {"K": topics, "run": "MALLET"} | costs | theirs

        goal = theirs["perplexity"]
        races = [list(progress(bench, corpus, held_out, goal, topics=topics, seed=seed)) for seed in bench.seeds]
        wholes = (whole_run(bench, corpus, topics=topics, seed=seed) for seed in bench.seeds)
        for name, own in [
            ("adlda, to MALLET's perplexity", on_reaching(goal, races)),
            ("adlda, the whole command", means(costs | quality(bench.scores(out)) for out, costs in wholes)),
        ]:
            yield {"K": topics, "run": name} | own | {"ratio": mallet["seconds"] / own["seconds"] if own else None}


def texts(bench: Bench, name: str) -> tuple[Path, Path]:
    """The text to train on, and that to score on."""
    if name == "weibo":
        return bench.corpus(name), bench.write(bench.lines("weibo.test.txt")[:HELD_OUT_POSTS])
    documents = bench.documents(name)
    return bench.write(line for at, line in enumerate(documents) if at % 10), bench.write(documents[::10])


def fixed_priors(bench: Bench) -> Rows:
    for name, topics in WORKS:
        (corpus, held_out), priors = texts(bench, name), fixed_priors_for(bench.topics(topics))
        settings = priors | {"corpus": corpus, "sweeps": bench.sized(100, 5)}
        peers = {"MALLET": bench.mallet(**settings)}
        peers["tomotopy"] = bench.peer("tomotopy", give_up=1.3 * peers["MALLET"]["seconds"], **settings)
        peers["WarpLDA"] = bench.peer("warplda", **settings)
        scores = {
            tool: bench.evaluate(import_mallet(bench, peer["out"]), held_out)
            for tool, peer in peers.items()
            if not peer.get("gave_up")
        }
        best = min(each["perplexity"] for each in scores.values())
        races = [list(progress(bench, corpus, held_out, best, seed=seed, **priors)) for seed in bench.seeds]
        for tool, theirs in scores.items():
            own = on_reaching(theirs["perplexity"], races)
            yield {
                "corpus": name,
                "K": topics,
                "peer": tool,
                "perplexity": theirs["perplexity"],
                "peer's NPMI": theirs["npmi"],
                "adlda's NPMI": own.get("NPMI"),
                "peer's MB": peers[tool]["peak_mb"],
                "adlda's MB": own.get("MB"),
                "peer's seconds": peers[tool]["seconds"],
                "adlda's seconds": own.get("seconds"),
                "ratio": peers[tool]["seconds"] / own["seconds"] if own else None,
            }


def many_topics(bench: Bench) -> Rows:
    for topics in (2000, 5000, 10_000):
        out, costs = whole_run(bench, bench.corpus("weibo.train"), topics=bench.topics(topics))
        scores, tiny = bench.scores(out), bench.tiny_topics(out)
        yield {"K": topics} | costs | quality(scores) | {"tiny": tiny, "near-duplicates": len(scores["duplicates"])}
