"""Time to quality against MALLET and tomotopy. ONLY takes names such as weibo-1000-1: corpus, K and cores."""

from pathlib import Path
from typing import Any

from benchmarks.harness import Bench, Json, fixed_priors, metrics, row, table, training_seconds
from benchmarks.mallet_model import import_mallet

WORKS = [
    ("weibo", 1000),
    ("weibo", 100),
    ("nips", 100),
    ("nips", 1000),
    ("news20", 100),
    ("news20", 1000),
]
SWEEPS, HELD_OUT_POSTS = 100, 20_000


def texts(bench: Bench, name: str) -> tuple[Path, Path]:
    """The text to train on, and that to score on."""
    if name == "weibo":
        return bench.corpus(name), bench.write(bench.lines("weibo.test.txt")[:HELD_OUT_POSTS])
    documents = bench.documents(name)
    return bench.write(line for at, line in enumerate(documents) if at % 10), bench.write(documents[::10])


def perplexity(bench: Bench, model: Path, held_out: Path) -> float:
    return float(bench.evaluate(model, held_out)["perplexity"])


def race(bench: Bench, corpus: Path, held_out: Path, quality: float, **settings: Any) -> tuple[list[Json], float]:
    """adlda's sweeps until it reaches `quality`, and its peak memory. Each look comes a fifth later than the last."""
    out, peak_mb, sweeps = bench.fresh(), 0.0, 0
    while sweeps < 20 * SWEEPS:
        sweeps += max(3, sweeps // 5)
        peak_mb = max(peak_mb, bench.adlda("train", corpus, out=out, sweeps=sweeps, resume=True, **settings).peak_mb)
        if perplexity(bench, out, held_out) <= quality:
            return metrics(out), peak_mb
    raise RuntimeError(f"adlda did not reach {quality}")


def run(bench: Bench) -> None:
    table(
        "Time to quality. Each tool's cell has seconds, million tokens/s and peak MB.",
        ["corpus", "K", "cores", "perplexity", "MALLET", "tomotopy", "adlda", "adlda's sweeps", "ratio"],
    )
    for cores in (1, 2):
        for name, topics in WORKS:
            if not bench.wants(f"{name}-{topics}-{cores}"):
                continue
            corpus, held_out = texts(bench, name)
            millions = bench.adlda("inspect", corpus, json=True).json()["tokens"] / 1e6
            settings = fixed_priors(topics) | {"corpus": corpus, "sweeps": SWEEPS}
            mallet = bench.mallet(cores, **settings)
            tomotopy = bench.peer("tomotopy", cores, give_up=1.3 * mallet["seconds"], **settings)
            faster = min(mallet, tomotopy, key=lambda peer: peer["seconds"])
            quality = perplexity(bench, import_mallet(bench, faster["out"]), held_out)
            sweeps, peak_mb = race(bench, corpus, held_out, quality, cores=cores, **fixed_priors(topics))
            seconds, later = training_seconds(sweeps), sweeps[1:] or sweeps
            peers = [
                f"{'~' * (peer.get('sweeps', SWEEPS) < SWEEPS)}{peer['seconds']:.0f} s, "
                f"{millions * SWEEPS / peer['seconds']:.1f}, {peer['peak_mb']:.0f} MB"
                for peer in (mallet, tomotopy)
            ]
            own = f"{seconds:.1f} s, {millions * len(later) / training_seconds(later):.1f}, {peak_mb:.0f} MB"
            ratio = faster["seconds"] / seconds
            row(name, topics, cores, f"{quality:.0f}", *peers, own, len(sweeps), f"**{ratio:.1f}×**")
