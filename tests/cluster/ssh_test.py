"""Three hosts that share no folder, over real ssh."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from programs import ADLDA, ROOT, checkpoints, children, command, execute, metrics, model_bytes, train, wait_until

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="the test hosts are network namespaces, which need root")
MPI_OPTIONS = ["--allow-run-as-root", "--bind-to", "none", "--mca", "mpi_yield_when_idle", "1"]
SETTINGS = {"topics": 8, "shards": 6, "threads": 1}


class Hosts:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="adlda-"))
        self.rig = ["env", f"CLUSTER_DIR={self.folder}", ROOT / "tests/rigs/ssh_cluster.sh"]
        self.on_first = [*self.rig, "run", "node1"]
        self.options = ["--hostfile", self.folder / "hostfile", *MPI_OPTIONS]
        self.run = self.folder / "hosts/node1/run"  # As seen from outside.

    def do(self, *words):
        subprocess.run([*self.rig, *words], check=True, stdin=subprocess.DEVNULL)

    def training(self, **flags):
        return command("train", self.folder / "local/posts.txt", out=self.folder / "local/run", **SETTINGS, **flags)

    def launcher(self, *options, **flags):
        return [*self.on_first, ROOT / "scripts/adlda-launch", *self.options, *options, "--", *self.training(**flags)]


@pytest.fixture
def hosts(corpus):
    cluster = Hosts()
    cluster.do("up", "3")
    shutil.copy(corpus, cluster.folder / "hosts/node1")
    yield cluster
    cluster.do("down")


def test_three_hosts_give_the_bytes_of_one_process(hosts, corpus, tmp_path):
    doctor = execute([*hosts.on_first, "mpirun", *hosts.options, ADLDA, "doctor"]).stdout
    assert all(word in doctor for word in ("node1", "node2", "node3", "Mbit/s"))
    assert "3 hosts (node1, node2, node3), 3 ranks, 3 threads, 6 shards" in execute(hosts.launcher(sweeps=30)).stderr
    assert model_bytes(hosts.run) == model_bytes(train(corpus, tmp_path, sweeps=30, **SETTINGS))
    assert not list((hosts.folder / "hosts/node2").iterdir())
    assert "retry" not in execute(hosts.launcher(sweeps=10), status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["kill", "cut"])
def test_the_launcher_finishes_on_the_hosts_that_remain(hosts, corpus, tmp_path, fault):
    with subprocess.Popen(hosts.launcher(sweeps=3000, checkpoint_every=50), stderr=subprocess.PIPE, text=True) as job:
        try:
            wait_until(lambda: checkpoints(hosts.run))
            hosts.do(fault, "node3")
            said = job.communicate(timeout=150)[1]
        finally:
            job.terminate()
    assert job.returncode == 0 and "node3 does not answer" in said and "2 hosts" in said
    assert model_bytes(hosts.run) == model_bytes(train(corpus, tmp_path, sweeps=3000, **SETTINGS))
    assert [line["sweep"] for line in metrics(hosts.run)] == list(range(1, 3001))


@pytest.mark.slow
def test_the_launcher_takes_over_from_an_orphan_but_not_from_a_healthy_run(hosts):
    line = [*hosts.on_first, "mpirun", *hosts.options, *hosts.training(sweeps=10**7, checkpoint_every=20)]
    with subprocess.Popen(line, stdin=subprocess.DEVNULL) as job:
        try:
            wait_until(lambda: checkpoints(hosts.run))
            assert "in use" in execute(hosts.launcher(), status=2).stderr
            rank = int((hosts.run / ".lock").read_text().split()[1])
            assert rank in children(job.pid)
            os.kill(rank, signal.SIGSTOP)
        finally:
            job.kill()
    sweeps = len(metrics(hosts.run)) + 30
    execute(hosts.launcher(sweeps=sweeps))
    assert len(metrics(hosts.run)) == sweeps


@pytest.mark.slow
def test_the_launcher_passes_sigusr1_on_and_bounds_its_retries(hosts):
    with subprocess.Popen(hosts.launcher(sweeps=10**7, checkpoint_every=20)) as job:
        try:
            wait_until(lambda: checkpoints(hosts.run))
        finally:
            job.send_signal(signal.SIGUSR1)
        assert job.wait(60) == 75
    failing = [*hosts.on_first, ROOT / "scripts/adlda-launch", *hosts.options, "--retries", 1, "--", "false", "train"]
    assert "giving up after 2 failures" in execute(failing, status=1).stderr
