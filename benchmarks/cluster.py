"""Two hosts over ssh on this machine, with a link of a chosen rate. It needs root."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Self

from benchmarks.harness import ADLDA, MPIRUN, ROOT, Bench, flags


class SshCluster:
    def __init__(self, bench: Bench) -> None:
        self.bench, self.folder = bench, Path(tempfile.mkdtemp(prefix="adlda-"))
        self.rig = ["env", f"CLUSTER_DIR={self.folder}", str(ROOT / "tests/rigs/ssh_cluster.sh")]

    def __enter__(self) -> Self:
        subprocess.run([*self.rig, "up", "2"], check=True, stdout=subprocess.DEVNULL)
        return self

    def __exit__(self, *_: object) -> None:
        subprocess.run([*self.rig, "down"], check=True)

    def resume(self, rate: str, corpus: Path, start: Path, **named: object) -> Path:
        """Goes on from a copy of the run `start`, with one thread on each host."""
        subprocess.run([*self.rig, "rate", "node2", rate], check=True)
        out = shutil.copytree(start, self.bench.fresh())
        launcher = [*self.rig, "run", "node1", *MPIRUN, *flags(hostfile=self.folder / "hostfile", bind_to="none")]
        self.bench.run(*launcher, ADLDA, "train", corpus, *flags(out=out, resume=True, threads=1, **named))
        return out
