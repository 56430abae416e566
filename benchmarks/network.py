"""What the merge sends, what it costs on slow links (as root), and what checkpoints and evaluation cost."""

import os
import re
import subprocess
from pathlib import Path

from benchmarks.cluster import SshCluster
from benchmarks.harness import (
    ADLDA,
    MPIRUN,
    Bench,
    fixed_priors,
    flags,
    median_of,
    metrics,
    row,
    table,
    training_seconds,
)

SETTINGS = fixed_priors(1000) | {"threads": 1}


def measure_bytes(bench: Bench, corpus: Path) -> None:
    matrix = 4 * 1000 * bench.adlda("inspect", corpus, json=True).json()["vocabulary"]
    table("Weibo, K = 1000: the most `merge_bytes` from sweep 20 on.", ["ranks", "shards", "MB", "of the dense matrix"])
    for ranks, shards in [(2, 2), (4, 4), (2, 64)]:
        run = bench.train(corpus, ranks=ranks, shards=shards, sweeps=24, **SETTINGS)
        most = max(sweep["merge_bytes"] for sweep in metrics(run)[19:])
        row(ranks, shards, f"{most / 1e6:.2f}", f"1/{matrix / most:.0f}")


def measure_overhead(bench: Bench, corpus: Path) -> None:
    out = bench.fresh()
    training = flags(topics=1000, test=bench.corpus("weibo.test"), out=out)
    line = [*MPIRUN, "-np", "2", str(ADLDA), "train", str(corpus), *training]
    said = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    saving = sum(map(float, re.findall(r"saved .* in ([\d.]+) s", said)))
    scoring = sum(sweep.get("eval_seconds", 0) for sweep in metrics(out))
    whole = training_seconds(metrics(out)) + saving + scoring
    table("A run with the defaults on 2 ranks.", ["seconds", "evaluation", "checkpoints"])
    row(f"{whole:.0f}", f"{scoring / whole:.1%}", f"{saving / whole:.1%}")


def measure_links(bench: Bench, corpus: Path) -> None:
    start = bench.train(corpus, shards=2, sweeps=20, **SETTINGS | {"threads": 2})
    table("Two hosts over ssh, after sweep 20.", ["link", "merge", "MB sent", "merge seconds", "share of a sweep"])
    with SshCluster(bench) as cluster:
        for rate in ("1gbit", "100mbit"):
            for merge, sweeps in [("dense", 1), ("sparse", 9)]:
                out = cluster.resume(rate, corpus, start, merge=merge, sweeps=20 + sweeps)
                sent, merging, sampling = (
                    median_of(key, out, 20) for key in ("merge_bytes", "merge_seconds", "sample_seconds")
                )
                row(rate, merge, f"{sent / 1e6:.1f}", f"{merging:.3f}", f"{merging / (merging + sampling):.1%}")


def run(bench: Bench) -> None:
    corpus = bench.corpus("weibo")
    if bench.wants("bytes"):
        measure_bytes(bench, corpus)
    if bench.wants("overhead"):
        measure_overhead(bench, corpus)
    if bench.wants("links") and os.geteuid() == 0:
        measure_links(bench, corpus)
