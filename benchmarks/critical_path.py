"""Estimates how long a command would take if each rank had a core to itself, on a machine that has few.

Between two collectives all wait for the slowest rank, so the path is the sum of those longest processor times. Each
collective is also charged for a link."""

import math
from dataclasses import dataclass

import numpy as np

from benchmarks.harness import MPIRUN, ROOT, Bench

LINK_BYTES_A_SECOND = 10e9 / 8
HOP_SECONDS = 25e-6


@dataclass
class Estimate:
    path_seconds: float
    link_seconds: float
    work_seconds: float  # Of all ranks.
    serial_seconds: float  # That rank 0 works while all others wait.
    collectives: int
    moved_bytes: float  # By the busiest rank of each collective.
    peak_bytes: list[float]  # By rank.

    @property
    def seconds(self) -> float:
        return self.path_seconds + self.link_seconds


def estimate(bench: Bench, ranks: int, *command: object) -> Estimate:
    """The command must have one thread a rank."""
    shim, folder = bench.scratch / "steps.so", bench.fresh()
    folder.mkdir()
    if not shim.exists():
        options = ["-std=c++20", "-O2", "-shared", "-fPIC", "-DOMPI_SKIP_MPICXX"]
        bench.run("mpicxx", *options, ROOT / "benchmarks/rig/steps.cpp", "-o", shim)
    sharing = ["--bind-to", "none", "--mca", "mpi_yield_when_idle", 1]
    bench.run(*MPIRUN, *sharing, "-np", ranks, "-x", f"LD_PRELOAD={shim}", "-x", f"STEPS_FOLDER={folder}", *command)
    logs = np.array([np.loadtxt(folder / str(rank)) for rank in range(ranks)])
    seconds, moved, collectives = logs[:, :, 0], logs[:, :-1, 1].max(axis=0).sum(), logs.shape[1] - 1
    return Estimate(
        path_seconds=seconds.max(axis=0).sum(),
        link_seconds=moved / LINK_BYTES_A_SECOND + collectives * HOP_SECONDS * math.log2(ranks),
        work_seconds=seconds.sum(),
        serial_seconds=(seconds.max(axis=0) - seconds[1:].max(axis=0, initial=0)).sum(),
        collectives=collectives,
        moved_bytes=moved,
        peak_bytes=logs[:, -1, 1].tolist(),
    )
