"""The manual's batch script on a real one-node Slurm, which has a closed network of its own."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

import pytest
from programs import ADLDA, ROOT, checkpoints, execute, model_bytes, sweeps_logged, train, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.geteuid() != 0, reason="Slurm's daemons need root")]


@pytest.fixture
def slurm(monkeypatch):
    monkeypatch.delenv("OMPI_MCA_odls_base_sigkill_timeout")  # After scancel, the ranks need mpirun's usual second.
    with tempfile.TemporaryDirectory(prefix="adlda-") as name:
        folder = Path(name)
        rig = subprocess.Popen(["unshare", "--net", "--uts", ROOT / "tests/rigs/slurm_node.sh", folder])
        environment = os.environ | {
            "SLURM_CONF": str(folder / "slurm.conf"),
            "PATH": f"{ADLDA.parent}:{os.environ['PATH']}",
            "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        }

        def ask(*words):
            return execute(
                ["nsenter", "--target", rig.pid, "--net", "--uts", *words], env=environment, cwd=folder
            ).stdout

        try:
            wait_until((folder / "ready").exists)
            yield folder, ask
        finally:
            rig.terminate()
            rig.wait(60)


def test_the_manuals_script_saves_before_the_time_limit_and_goes_on(slurm, corpus, tmp_path):
    folder, ask = slurm
    script = re.search(r"```sh\n(#!/bin/bash\n#SBATCH.*?)```", (ROOT / "docs/cluster.md").read_text(), re.S)[1]
    (folder / "job.sh").write_text(script.replace("posts.txt.zst --topics 1000", f"{corpus} --topics 8 --sweeps $1"))

    def exit_code_of(sweeps, *options):
        job = ask(
            "sbatch", "--parsable", "--nodes=1", "--ntasks-per-node=2", "--cpus-per-task=1", *options, "job.sh", sweeps
        )
        finished = r"JobState=(?:COMPLETED|FAILED|TIMEOUT).*?ExitCode=(\S+)"
        code = wait_until(lambda: re.search(finished, ask("scontrol", "show", "job", job.strip()), re.S), 200)[1]
        print((folder / f"slurm-{job.strip()}.out").read_text()[-3000:])
        return code

    # The signal is due five minutes before the limit, and Slurm may send it up to a minute early.
    assert exit_code_of(10**8, "--time=6") == "75:0"
    run = folder / "run"
    sweeps = sweeps_logged(run)
    assert checkpoints(run)[-1].name == f"sweep-{sweeps:010}.checkpoint"
    job = ask("sbatch", "--parsable", "--nodes=1", "--ntasks-per-node=2", "--cpus-per-task=1", "job.sh", 10**8).strip()
    wait_until(lambda: sweeps_logged(run) > sweeps + 20)
    ask("scancel", job)
    wait_until(lambda: not ask("squeue", "--noheader"))
    sweeps = sweeps_logged(run)
    assert checkpoints(run)[-1].name == f"sweep-{sweeps:010}.checkpoint", (folder / f"slurm-{job}.out").read_text()
    assert exit_code_of(sweeps + 20, "--time=60") == "0:0"
    assert model_bytes(run) == model_bytes(train(corpus, tmp_path, topics=8, shards=2, sweeps=sweeps + 20))
