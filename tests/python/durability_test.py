"""No change that was acknowledged is lost, and no damage goes unnoticed."""

import collections
import contextlib
import itertools
import os
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import planted
import pytest
from programs import adlda as command
from programs import children, execute, next_line, train, wait_until, write
from service import rows_of, serving

import adlda

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
TEXTS = planted.posts(3)


@pytest.fixture
def index(run, tmp_path):
    adlda.Recommender(adlda.load(run)).add(planted.posts(300)).click([("first", 1)]).save(tmp_path / "posts.index")
    return tmp_path / "posts.index"


#: Each batch has three posts or three clicks, whose names start with the batch's.
WRITER = """
import itertools, sys, warnings
import adlda, pandas as pd
warnings.simplefilter("ignore")
live = adlda.Recommender.open(sys.argv[1])
for number in itertools.count():
    names = [f"{sys.argv[2]}.{number}/{part}" for part in range(3)]
    if number % 2:
        live.add(pd.DataFrame({"id": names, "text": "t0w0 t0w1"}))
    else:
        live.click([(user, number % 300) for user in names])
    print(f"{sys.argv[2]}.{number}", flush=True)
"""


def assert_holds(index, batches):
    names = rows_of(index, "SELECT id FROM posts UNION ALL SELECT user FROM clicks")
    sizes = collections.Counter(name.split("/")[0] for (name,) in names if "/" in name)
    assert batches and set(batches) <= set(sizes) and set(sizes.values()) == {3}
    command("inspect", index)  # It checks every page and row.


def workers_of(server):
    return [pid for pid in children(server.pid) if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()]


@pytest.mark.parametrize("kills", [12, pytest.param(200, marks=pytest.mark.slow)])
def test_writers_and_workers_are_killed_at_any_moment(kills, index, run, corpus, start, tmp_path):
    generator, is_over, batches = random.Random(1), threading.Event(), []
    models = [run, train(corpus, tmp_path / "other", topics=4, sweeps=5)]

    def post_clicks():
        for number in itertools.count():
            if is_over.wait(0.01):
                return
            clicks = [{"user": f"served.{number}/{part}", "item": number % 300} for part in range(3)]
            with contextlib.suppress(httpx.TransportError):
                client.post("/clicks", json=clicks, headers={"Connection": "close"}).raise_for_status()
                batches.append(f"served.{number}")

    def kill_writer(number):
        with subprocess.Popen(
            [sys.executable, "-c", WRITER, index, str(number)], stdout=subprocess.PIPE, text=True
        ) as job:
            try:
                batches.append(next_line(job.stdout).strip())
                time.sleep(generator.uniform(0, 0.05))
            finally:
                job.kill()
            batches.extend(job.stdout.read().split("\n")[:-1])
        assert job.returncode == -signal.SIGKILL

    def kill_command(number):
        posts = write(
            tmp_path / "new.csv", ["id,text", *(f"command{number}/{n},{text}" for n, text in enumerate(TEXTS))]
        )
        job = start("index", generator.choice(models), posts, from_=index, out=index)
        time.sleep(generator.uniform(0, 0.25))
        job.kill()
        assert job.wait() in (0, -signal.SIGKILL)
        batches.extend([f"command{number}"] * (job.returncode == 0))

    def kill_worker(_):
        answered = len(batches)
        wait_until(lambda: len(batches) > answered + 3)
        os.kill(generator.choice(wait_until(lambda: workers_of(server))), signal.SIGKILL)

    with serving(index, workers=2) as (server, client), ThreadPoolExecutor(1) as pool:
        clicking = pool.submit(post_clicks)
        try:
            for number, kill in zip(
                range(kills), itertools.cycle([kill_command, kill_writer, kill_command, kill_worker])
            ):
                kill(number)
        finally:
            is_over.set()
        clicking.result()
    assert_holds(index, batches)


@pytest.mark.slow
def test_a_worker_that_dies_as_it_starts_does_not_keep_the_service_down(index):
    with serving(index, workers=2) as (server, client):
        first = set(wait_until(lambda: len(workers := workers_of(server)) == 2 and workers))
        os.kill(min(first), signal.SIGKILL)
        (second,) = wait_until(lambda: set(workers_of(server)) - first)
        os.kill(second, signal.SIGSTOP)  # So it cannot answer the check that follows within a second.
        time.sleep(2)
        for worker in (second, max(first)):
            os.kill(worker, signal.SIGKILL)
        assert httpx.get(client.base_url.join("/healthz"), timeout=90, trust_env=False).is_success


FILLING = """
import os, pathlib, shutil, sys, warnings
import adlda
warnings.simplefilter("ignore")
source, disk = map(pathlib.Path, sys.argv[1:])
live = adlda.Recommender.open(shutil.copy(source, disk))
for round in range(6):
    space = os.statvfs(disk)
    (disk / "filler").write_bytes(bytes(max(0, space.f_bavail * space.f_frsize - 30_000 * round)))
    try:
        for number in range(100_000):
            live.click([(f"{round}.{number}/{part}", number % 300) for part in range(3)])
            print(f"{round}.{number}")
        sys.exit("the disk never filled")
    except OSError as error:
        assert "disk is full" in str(error) or "No space" in str(error), error
    assert len(live.recommend(users=["first"])) == 10
    (disk / "filler").unlink()
    live.click([(f"{round}.after/{part}", 0) for part in range(3)])
    print(f"{round}.after")
live.save(source)
"""


@pytest.mark.skipif(os.geteuid() != 0, reason="mounting a small disk needs root")
def test_a_full_disk_refuses_changes_and_goes_on_answering(index, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    script = f'mount -t tmpfs -o size=8m none {disk} && exec "$@"'
    done = execute(["unshare", "--mount", "sh", "-c", script, "sh", sys.executable, "-c", FILLING, index, disk])
    assert_holds(index, done.stdout.split())
    assert len(rows_of(index, "SELECT user FROM clicks")) == 1 + 3 * len(done.stdout.split())


def test_a_damaged_file_gets_a_clear_error_or_the_right_lists(index, tmp_path):
    generator, whole, damaged = random.Random(1), index.read_bytes(), tmp_path / "damaged.index"
    expected, refusals = adlda.load(index).recommend(users=["first"], top=50), 0
    for trial in range(150):
        at = generator.randrange(len(whole))
        cut, flipped = whole[:at], whole[:at] + bytes([whole[at] ^ 1 << trial % 8]) + whole[at + 1 :]
        damaged.write_bytes([cut, flipped, cut + bytes(4096) + whole[at + 4096 :]][trial % 3])
        try:
            assert adlda.load(damaged).recommend(users=["first"], top=50).equals(expected)
        except ValueError as error:
            assert "damaged.index" in str(error) and "damaged" in str(error).replace("damaged.index", "")
            refusals += 1
    assert refusals > 60
