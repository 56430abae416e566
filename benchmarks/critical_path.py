"""Estimates how long a command would take if each thread of each rank had a core, on a machine that has few.

It runs adlda_timed, which is the program with the files of rig/. Of each round of tasks, a rank's time has the busiest
worker's share. Between two collectives all wait for the slowest rank, so the path is the sum of those longest times.
Each collective is also charged for a link."""

import math
from dataclasses import dataclass

import numpy as np

from benchmarks.harness import MPIRUN, Bench

LINK_BYTES_A_SECOND = 10e9 / 8
HOP_SECONDS = 25e-6


@dataclass
class Estimate:
    path_seconds: float
    link_seconds: float
    work_seconds: float  # Of all threads.
    serial_seconds: float  # That rank 0 spends outside its threads' rounds. With one thread: while all others wait.
    peak_mb: float  # Of the largest rank.

    @property
    def seconds(self) -> float:
        return self.path_seconds + self.link_seconds


def estimate(bench: Bench, ranks: int, threads: int, *words: object, cores: int = 1) -> Estimate:
    program, folder = bench.built("adlda_timed"), bench.fresh()
    folder.mkdir()
    launcher = [*MPIRUN, "--mca", "mpi_yield_when_idle", 1, "-np", ranks, "-x", f"STEPS_FOLDER={folder}"]
    done = bench.run(*launcher, program, *words, "--threads", threads, cores=cores)
    seconds, shared, work, moved = np.array([np.loadtxt(folder / str(rank)) for rank in range(ranks)]).T
    moved_bytes = moved[:-1].max(axis=1).sum() if ranks > 1 else 0
    alone = seconds[:, 0] - shared[:, 0] if threads > 1 else seconds.max(axis=1) - seconds[:, 1:].max(axis=1, initial=0)
    return Estimate(
        path_seconds=seconds.max(axis=1).sum(),
        link_seconds=moved_bytes / LINK_BYTES_A_SECOND + (len(seconds) - 1) * HOP_SECONDS * math.log2(ranks),
        work_seconds=work.sum(),
        serial_seconds=alone.sum(),
        peak_mb=done.peak_mb,
    )
