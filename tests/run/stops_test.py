"""A run may be stopped in any way, in any phase and any number of times."""

import itertools
import os
import random
import re
import shlex
import signal
import subprocess
import time
from pathlib import Path

import chinese
import planted
import pytest
from programs import (
    BUILD,
    MPIRUN,
    ROOT,
    adlda,
    checkpoints,
    command,
    execute,
    frames_of,
    metrics,
    model_bytes,
    sweeps_logged,
    train,
    wait_until,
    write,
)

SAVING = [signal.SIGUSR1, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGXCPU]
SETTINGS = {"topics": 8, "shards": 4, "threads": 1}


def job_of(kind, folder):
    """Its corpus, its flags, the most looks at the clock between two stops, and the phases that they must meet."""
    if kind == "gibbs":
        corpus = write(folder / "posts.plda", planted.counted_posts(70_000, 24))
        return corpus, {"topics": 24, "sweeps": 12}, 45, {"stage 0", "stage 1", "stage 2", "stage 3", "sweeps"}
    if kind == "mixture":
        corpus = write(folder / "posts.txt", chinese.posts(1500, ["李兰娟"]))
        flags = {"algorithm": "mixture", "topics": 6, "tokenizer": "weibo", "distinct": True, "sweeps": 175}
        return corpus, flags, 110, {"stage 0", "sweeps", "mixture", "finishing"}
    if kind == "converging mixture":  # Its LDA converges at sweep 40.
        corpus = write(folder / "posts.plda", planted.counted_posts(70_000, 8))
        return corpus, {"algorithm": "mixture", "topics": 8, "sweeps": 75}, 110, {"stage 2", "sweeps", "finishing"}
    if kind == "categories":
        rows = [f"{post}\t{post[:2] if at < 60 else ''}" for at, post in enumerate(planted.posts(1500))]
        corpus = write(folder / "posts.tsv", ["text\ttag", *rows])
        return corpus, {"topics": 6, "label_column": "tag", "sweeps": 2}, 3, {"categories"}
    algorithm = kind.removesuffix(" update")
    earlier = train(
        write(folder / "old.txt", planted.posts(800)), folder / "old", topics=6, algorithm=algorithm, sweeps=20
    )
    corpus = write(folder / "posts.txt", planted.posts(800, range(7), seed=2))
    flags = {"from_": earlier, "new_topics": 2, "sweeps": 20}
    return corpus, flags, 25, {"new topics", "sweeps"} | ({"stage 0"} if algorithm == "gibbs" else set())


def phase_of(said, run, last_sweep):
    when = re.search("stopped on request (.*);", said)[1]
    if when == "before the first sweep":
        # The start's state ends with the stage, its sweeps and 9 bytes of pace. A variational first sweep has none.
        return f"stage {frames_of(checkpoints(run)[-1])[2][-11]}" if checkpoints(run) else "sweeps"
    if sweep := re.fullmatch(r"after sweep (\d+)", when):
        return "finishing" if int(sweep[1]) == last_sweep else "mixture" if int(sweep[1]) > 150 else "sweeps"
    return next((phase for phase in ("new topics", "categories") if phase in when), "reading")


@pytest.mark.memory
@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 5))])
@pytest.mark.parametrize(
    "kind", ["gibbs", "mixture", "converging mixture", "categories", "gibbs update", "online-vb update"]
)
def test_a_run_that_is_stopped_again_and_again_ends_with_the_unbroken_bytes(tmp_path, kind, seed):
    generator, run = random.Random(seed), tmp_path / "run"
    corpus, flags, stride, phases = job_of(kind, tmp_path)
    flags |= {"shards": 3, "threads": 1, "seed": seed}
    signals, met = itertools.cycle(generator.sample(SAVING, len(SAVING))), set()

    def attempt(call, count, stop, ranks=1, threads=1):
        faults = {
            "LD_PRELOAD": BUILD / "tests/libfaults.so",
            "FAULT_CALL": call,
            "FAULT_COUNT": count,
            "FAULT_SIGNAL": int(stop),
        }
        line = command("train", corpus, out=run, resume=True, ranks=ranks, **flags | {"threads": threads})
        return execute(line, None, env=os.environ | {name: str(value) for name, value in faults.items()})

    unsaved = 0  # Nothing of the search for new topics is saved, so each stop there must come later than the last.
    for number in itertools.count():
        call, count = ("clock", unsaved + generator.randint(stride // 2, stride)) if number else ("read", 1)
        if number % 4 == 3:
            kill = attempt(*generator.choice([("read", 1), ("clock", 8), ("save", 1)]), signal.SIGKILL)
            assert kill.returncode == -signal.SIGKILL, kill.stderr
        done = attempt(call, count, next(signals), ranks=2 if number % 5 == 4 else 1, threads=3 - number % 3)
        if done.returncode == 0:
            break
        assert done.returncode == 75 and number < 200, done.stderr
        met.add(phase := phase_of(done.stderr, run, flags["sweeps"]))
        unsaved = count if phase == "new topics" or kind == "categories" else 0
        if met & {"finishing", "categories"}:
            break
    for count in itertools.count(1):  # A stride can step over the short last phase.
        if met >= phases & {"finishing", "categories"}:
            break
        (run / "model.adlda").unlink(missing_ok=True)
        done = attempt("clock", count, next(signals))
        assert done.returncode == 75, done.stderr
        met.add(phase_of(done.stderr, run, flags["sweeps"]))
    assert met >= phases | {"reading"}

    # Then a kill at each step of the last save.
    (run / "model.adlda").unlink(missing_ok=True)
    for count in itertools.count(1):
        if (done := attempt("save", count, signal.SIGKILL)).returncode == 0:
            break
        assert done.returncode == -signal.SIGKILL, done.stderr
    assert count > 3 and not list(run.rglob("*.partial"))
    assert model_bytes(run) == model_bytes(train(corpus, tmp_path / "unbroken", **flags))
    assert [line["sweep"] for line in metrics(run)] == list(range(1, flags["sweeps"] + 1))


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_to_mpirun_leaves_time_to_save(corpus, tmp_path, start, monkeypatch, stop):
    monkeypatch.delenv("OMPI_MCA_odls_base_sigkill_timeout")
    job = start("train", corpus, out=tmp_path, sweeps=10**7, ranks=2, **SETTINGS)
    wait_until(lambda: sweeps_logged(tmp_path) > 3)
    job.send_signal(stop)
    job.wait(60)
    assert checkpoints(tmp_path)[-1].name == f"sweep-{sweeps_logged(tmp_path):010}.checkpoint"


def test_a_second_ctrl_c_ends_it_at_once(tmp_path, start):
    os.mkfifo(tmp_path / "posts")  # Opening it waits for a writer, who never comes.
    job = start("train", tmp_path / "posts", out=tmp_path / "run", **SETTINGS)
    wait_until((tmp_path / "run/.lock").exists)
    wait_until(lambda: ") S " in Path(f"/proc/{job.pid}/stat").read_text())  # Until then, one Ctrl-C is enough.
    wait_until(lambda: job.send_signal(signal.SIGINT) or job.poll() is not None)
    assert job.returncode == -signal.SIGINT


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_stop_does_not_wait_for_a_silent_pipe(tmp_path, start, ranks):
    job = start("train", "-", out=tmp_path / "run", stdin=subprocess.PIPE, ranks=ranks, **SETTINGS)
    wait_until((tmp_path / "run/.lock").exists)
    job.send_signal(signal.SIGUSR1)
    assert job.wait(60) == 75 and "while reading" in job.stderr.read()
    assert not (tmp_path / "run").exists()


def test_under_nohup_a_hang_up_does_not_stop_it(corpus, tmp_path):
    with subprocess.Popen(
        ["nohup", *command("train", corpus, out=tmp_path, sweeps=10**7, **SETTINGS)], stdout=subprocess.DEVNULL
    ) as job:
        try:
            seen = wait_until(lambda: sweeps_logged(tmp_path))
            job.send_signal(signal.SIGHUP)
            time.sleep(0.2)
            wait_until(lambda: sweeps_logged(tmp_path) > seen + 200)
            assert job.poll() is None
        finally:
            job.terminate()
    assert job.returncode == 75


@pytest.mark.parametrize("launcher", ["none", "adlda-launch", "mpirun"])
def test_a_closed_log_does_not_end_training(corpus, tmp_path, launcher):
    run, ranks = tmp_path / "run", 2 if launcher == "mpirun" else 1
    line = command("train", corpus, out=run, sweeps=300, ranks=ranks, **SETTINGS)
    if launcher == "adlda-launch":
        hostfile = write(tmp_path / "hostfile", ["localhost slots=2"])
        line = [
            str(ROOT / "scripts/adlda-launch"),
            "--hostfile",
            str(hostfile),
            "--retries",
            "0",
            *MPIRUN[1:],
            "--",
            *line,
        ]
    done = execute(["bash", "-o", "pipefail", "-c", f"{shlex.join(line)} 2>&1 | head -1"], None)
    if launcher == "mpirun":  # Open MPI 4's dies of it, and the ranks save.
        assert wait_until(lambda: checkpoints(run))[-1].name == f"sweep-{sweeps_logged(run):010}.checkpoint"
    else:
        assert done.returncode == 0 and sweeps_logged(run) == 300 and model_bytes(run)


def test_a_run_that_died_before_its_first_checkpoint_does_not_block_the_same_command(corpus, tmp_path, start):
    job = start("train", corpus, out=tmp_path, sweeps=10**7, **SETTINGS)
    wait_until(lambda: sweeps_logged(tmp_path))
    job.kill()
    job.wait()
    assert not checkpoints(tmp_path)
    adlda("train", corpus, out=tmp_path, sweeps=3, **SETTINGS)
    assert sweeps_logged(tmp_path) == 3


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
def test_the_draft_of_an_interrupted_command_goes_away(run, corpus, tmp_path, start, stop):
    job = start("infer", run, "-", out=tmp_path / "mixes.csv", stdin=subprocess.PIPE)
    job.stdin.write("t0w0 " * 10 + "\n")
    job.stdin.flush()
    time.sleep(0.2)
    (draft,) = wait_until(lambda: list(tmp_path.iterdir()))
    adlda("infer", run, corpus, out=tmp_path / "mixes.csv")
    assert draft.exists()  # Its writer is alive.
    job.send_signal(stop)
    assert job.wait(60) == -stop
    if stop == signal.SIGKILL:
        adlda("infer", run, corpus, out=tmp_path / "mixes.csv")
    assert not draft.exists()
