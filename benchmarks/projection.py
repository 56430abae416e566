"""The time of a sweep on clusters that are not at hand, from a model that is checked on slow links (as root)."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import least_squares

from benchmarks.cluster import SshCluster
from benchmarks.harness import Bench, fixed_priors, median_of, row, table

SETTINGS = fixed_priors(1000) | {"eval_every": 1000}
WARM_SWEEPS, HOST_CORES, POSTS = 20, 16, 10**9
RATES = {"100mbit": 1e8, "1gbit": 1e9}


def merge_bytes(law: np.ndarray, posts: float, hosts: int) -> float:
    """A rank sends its changes, which grow with its posts, and its share of the counts, which grow with all."""
    log_a, b, log_c, d = law
    return float((hosts - 1) / hosts * (np.exp(log_a) * (posts / hosts) ** b + np.exp(log_c) * posts**d))


@dataclass
class SweepModel:
    law: np.ndarray
    post_seconds: float  # To sample a post on one core.
    byte_seconds: float  # To pack, sum and unpack for each byte sent, on one core.

    def merge_seconds(self, posts: float, hosts: int, cores: int, bits_per_second: float) -> float:
        return merge_bytes(self.law, posts, hosts) * (self.byte_seconds / cores + 8 / bits_per_second)

    def sweep_seconds(self, posts: float, hosts: int, cores: int, bits_per_second: float) -> float:
        return posts * self.post_seconds / (hosts * cores) + self.merge_seconds(posts, hosts, cores, bits_per_second)


def go_on(bench: Bench, corpus: Path, warm: Path, ranks: int, sweeps: int) -> Path:
    out = shutil.copytree(warm, bench.fresh())
    settings = SETTINGS | {"shards": ranks, "threads": 1, "sweeps": WARM_SWEEPS + sweeps}
    bench.adlda("train", corpus, out=out, resume=True, ranks=ranks, **settings)
    return out


def fit(bench: Bench, runs: dict[int, tuple[Path, Path]]) -> SweepModel:
    sizes = [(62_500, (2, 8, 32)), (250_000, (2, 4, 16, 64, 256)), (730_000, (2, 8, 32))]
    done = {
        (posts, ranks): go_on(bench, *runs[posts], ranks, 9 if ranks == 2 else 1)
        for posts, all_ranks in sizes
        for ranks in all_ranks
    }
    sent = {key: median_of("merge_bytes", run, WARM_SWEEPS) for key, run in done.items()}

    def errors(law: Any) -> list[float]:
        return [float(np.log(merge_bytes(law, *key) / sent[key])) for key in sent]

    law = least_squares(errors, [3, 1, 5, 0.7]).x
    table(
        f"Weibo, K = 1000, a shard on each rank. Changes grow as posts^{law[1]:.2f}, counts as posts^{law[3]:.2f}.",
        ["posts", "ranks", "`merge_bytes`, MB", "the model's"],
    )
    for (posts, ranks), measured in sent.items():
        row(f"{posts:,}", ranks, f"{measured / 1e6:.2f}", f"{merge_bytes(law, posts, ranks) / 1e6:.2f}")
    sampling, merging = (median_of(key, done[730_000, 2], WARM_SWEEPS) for key in ("sample_seconds", "merge_seconds"))
    return SweepModel(law, sampling * 2 / 730_000, merging / sent[730_000, 2])


def check(bench: Bench, model: SweepModel, corpus: Path, warm: Path) -> None:
    table("250,000 posts on two hosts of one core, over ssh.", ["link", "seconds a sweep", "the model's"])
    with SshCluster(bench) as cluster:
        for name, rate in RATES.items():
            run = cluster.resume(name, corpus, warm, sweeps=WARM_SWEEPS + 15)
            seconds = sum(median_of(key, run, WARM_SWEEPS) for key in ("sample_seconds", "merge_seconds"))
            row(name, f"{seconds:.3f}", f"{model.sweep_seconds(250_000, 2, 1, rate):.3f}")


def run(bench: Bench) -> None:
    posts, runs = bench.lines("weibo.train.txt"), {}
    for count in (62_500, 250_000, 730_000):
        corpus = bench.write(posts[:count])
        runs[count] = corpus, bench.train(corpus, shards=2, sweeps=WARM_SWEEPS, **SETTINGS)
    model = fit(bench, runs)
    if os.geteuid() == 0:
        check(bench, model, *runs[250_000])
    table(
        f"A projection: seconds a sweep for a billion posts, on hosts of {HOST_CORES} cores (the merge's share).",
        ["hosts", "MB sent", "1 Gbit/s", "10 Gbit/s"],
    )
    for hosts in (4, 8, 16, 32, 64):
        cells = []
        for rate in (1e9, 1e10):
            whole, merging = (
                part(POSTS, hosts, HOST_CORES, rate) for part in (model.sweep_seconds, model.merge_seconds)
            )
            cells.append(f"{whole:.1f} ({merging / whole:.0%})")
        row(hosts, f"{merge_bytes(model.law, POSTS, hosts) / 1e6:.0f}", *cells)
