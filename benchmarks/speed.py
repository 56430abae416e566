"""Time to quality against MALLET and tomotopy. ONLY takes names such as weibo-1000-1: corpus, K and cores."""

from pathlib import Path

from benchmarks.harness import Bench, Json, fixed_priors, metrics, row, table, training_seconds

WORKS = [
    ("weibo", 1000),
    ("weibo", 100),
    ("nips", 100),
    ("nips", 1000),
    ("news20", 100),
    ("news20", 1000),
    ("weibo", 10_000),
]
SWEEPS = 100


def race(bench: Bench, corpus: Path, topics: int, cores: int, quality: float) -> tuple[list[Json], float]:
    """adlda's sweeps up to the first that reaches `quality`, and its peak memory."""
    out, peak_mb = bench.fresh(), 0.0
    for sweeps in range(30, 20 * SWEEPS, 30):
        settings = fixed_priors(topics) | {"threads": cores, "sweeps": sweeps, "eval_every": 1, "resume": True}
        peak_mb = max(peak_mb, bench.adlda("train", corpus, out=out, cores=cores, **settings).peak_mb)
        done = metrics(out)
        for sweep in done:
            if sweep["log_likelihood_per_token"] >= quality:
                return done[: sweep["sweep"]], peak_mb
    raise RuntimeError(f"adlda did not reach {quality}")


def run(bench: Bench) -> None:
    table(
        "Time to quality. Each tool's cell has seconds, million tokens/s and peak MB.",
        ["corpus", "K", "cores", "quality", "MALLET", "tomotopy", "adlda", "adlda's sweeps", "ratio"],
    )
    for cores in (1, 2):
        for name, topics in WORKS:
            if not bench.wants(f"{name}-{topics}-{cores}"):
                continue
            corpus = bench.corpus(name)
            millions = bench.adlda("inspect", corpus, json=True).json()["tokens"] / 1e6
            settings = fixed_priors(topics) | {"corpus": corpus, "sweeps": SWEEPS}
            mallet = bench.mallet(cores, **settings)
            tomotopy = bench.peer("tomotopy", cores, give_up=1.3 * mallet["seconds"], **settings)
            sweeps, peak_mb = race(bench, corpus, topics, cores, mallet["log_likelihood"])
            seconds, later = training_seconds(sweeps), sweeps[1:] or sweeps
            peers = [
                f"{'~' * (peer.get('sweeps', SWEEPS) < SWEEPS)}{peer['seconds']:.0f} s, "
                f"{millions * SWEEPS / peer['seconds']:.1f}, {peer['peak_mb']:.0f} MB"
                for peer in (mallet, tomotopy)
            ]
            own = f"{seconds:.1f} s, {millions * len(later) / training_seconds(later):.1f}, {peak_mb:.0f} MB"
            ratio = min(mallet["seconds"], tomotopy["seconds"]) / seconds
            row(name, topics, cores, f"{mallet['log_likelihood']:.3f}", *peers, own, len(sweeps), f"**{ratio:.1f}×**")
