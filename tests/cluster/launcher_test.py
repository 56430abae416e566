"""adlda-launch on this host alone."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from programs import MPIRUN, ROOT, checkpoints, command, execute, sweeps_logged, wait_until, write


def launcher(tmp_path, *words, **flags):
    hostfile = write(tmp_path / "hostfile", ["localhost slots=2"])
    training = command("train", *words, topics=4, threads=1, out=tmp_path / "run", **flags)
    return [ROOT / "scripts/adlda-launch", "--hostfile", hostfile, *MPIRUN[1:], "--", *training]


@pytest.mark.parametrize("words", [["-"], ["/dev/stdin"], ["--test", "-"], ["--test=/dev/fd/63"]])
def test_standard_input_is_refused(corpus, tmp_path, words):
    assert "name a file" in execute(launcher(tmp_path, corpus, *words), status=2, input="a b\n").stderr


def test_mixes_may_go_to_standard_output(corpus, tmp_path):
    assert execute(launcher(tmp_path, corpus, doc_topics="-", sweeps=1)).stdout.count("\n") == 1513


def catches_sigusr1(pid):
    caught = Path(f"/proc/{pid}/status").read_text().split("SigCgt:")[1].split()[0]
    return int(caught, 16) >> (signal.SIGUSR1 - 1) & 1


@pytest.mark.parametrize("delay", [0, 0.03, 0.06, 0.1, 0.2, 0.4])
def test_sigusr1_at_any_moment_of_the_launch_stops_the_run(corpus, tmp_path, delay):
    with subprocess.Popen(launcher(tmp_path, corpus, sweeps=10**7), stdin=subprocess.DEVNULL) as job:
        try:
            wait_until(lambda: catches_sigusr1(job.pid))
            time.sleep(delay)
            job.send_signal(signal.SIGUSR1)
            assert job.wait(60) == 75
        finally:
            job.terminate()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGXCPU])
def test_a_signal_to_the_whole_process_group_saves(corpus, tmp_path, stop):
    with subprocess.Popen(launcher(tmp_path, corpus, sweeps=10**7), stdin=subprocess.DEVNULL, process_group=0) as job:
        try:
            wait_until(lambda: sweeps_logged(tmp_path / "run"))
            os.killpg(job.pid, stop)
            assert job.wait(60) == 75 and checkpoints(tmp_path / "run")
        finally:
            job.terminate()


@pytest.mark.parametrize("script", ["scripts/adlda-launch", "docker/head.sh", "docker/worker.sh"])
def test_no_substitution_follows_a_trap(script):
    """Bash 5.2 would lose a signal there, too rarely for a trial to show."""
    _, trapped = (ROOT / script).read_text().split("\ntrap ", 1)
    assert not re.findall(r".*[$<]\((?!\().*", trapped)


def test_a_healthy_run_is_not_evicted(corpus, tmp_path, start):
    job = start("train", corpus, topics=4, out=tmp_path / "run", sweeps=10**7, checkpoint_every=20, ranks=2)
    wait_until(lambda: checkpoints(tmp_path / "run"))
    assert "in use by another run" in execute(launcher(tmp_path, corpus, sweeps=10**7), status=2, timeout=60).stderr
    assert job.poll() is None
