import errno
import os
import random
import signal
import time

import planted
import pytest
from programs import (
    adlda,
    as_json,
    checkpoints,
    children,
    command,
    execute,
    metrics,
    model_bytes,
    preload,
    refusal,
    sweeps_logged,
    train,
    wait_until,
    write,
)

SETTINGS = {"topics": 8, "shards": 4, "threads": 1}


@pytest.fixture
def stopped(corpus, tmp_path):
    return train(corpus, tmp_path / "run", sweeps=20, checkpoint_every=5, alpha=0.1, **SETTINGS)


@pytest.fixture(scope="module")
def unbroken(corpus, tmp_path_factory):
    return model_bytes(train(corpus, tmp_path_factory.mktemp("unbroken"), sweeps=30, alpha=0.1, **SETTINGS))


@pytest.mark.parametrize("trial", [*range(4), *(pytest.param(n, marks=pytest.mark.slow) for n in range(4, 30))])
def test_a_killed_rank_costs_only_the_sweeps_since_the_checkpoint(corpus, tmp_path, start, trial):
    generator = random.Random(trial)
    settings = {"sweeps": 600, "checkpoint_every": generator.choice([1, 7]), "resume": True, **SETTINGS}
    run, (ranks, later_ranks) = tmp_path / "run", generator.sample([1, 2, 3, 4], 2)
    job = start("train", corpus, out=run, ranks=ranks, **settings)
    moment = generator.randrange(1, 150)
    wait_until(lambda: sweeps_logged(run) >= moment)
    victim = generator.choice(children(job.pid)) if ranks > 1 else job.pid
    if trial % 2:  # In the middle of a checkpoint.
        while not any(run.glob("checkpoints/*.partial")):
            assert job.poll() is None
    else:
        time.sleep(generator.random() / 200)
    os.kill(victim, signal.SIGKILL)
    assert job.wait(60) != 0 and not (run / "model.adlda").exists()

    train(corpus, run, ranks=later_ranks, **settings | {"checkpoint_every": 200})
    assert model_bytes(run) == model_bytes(train(corpus, tmp_path / "whole", sweeps=600, **SETTINGS))
    assert [line["sweep"] for line in metrics(run)] == list(range(1, 601))
    assert len(list((run / "checkpoints").iterdir())) == 2


@pytest.mark.parametrize("ranks", [1, 3])
def test_sigusr1_saves_and_exits_with_75(corpus, tmp_path, start, ranks):
    job = start("train", corpus, out=tmp_path / "run", sweeps=10**7, ranks=ranks, **SETTINGS)
    wait_until(lambda: sweeps_logged(tmp_path / "run") > 3)
    job.send_signal(signal.SIGUSR1)
    assert job.wait(60) == 75
    sweeps = sweeps_logged(tmp_path / "run") + 5
    assert (
        f"resuming after sweep {sweeps - 5}"
        in adlda("train", corpus, out=tmp_path / "run", sweeps=sweeps, resume=True).stderr
    )
    assert model_bytes(tmp_path / "run") == model_bytes(train(corpus, tmp_path / "whole", sweeps=sweeps, **SETTINGS))


def test_a_folder_in_use_is_refused_and_a_deposed_owner_writes_nothing(corpus, tmp_path, start):
    run = tmp_path / "run"
    old = start("train", corpus, out=run, sweeps=10**7, checkpoint_every=3, **SETTINGS)
    wait_until(lambda: checkpoints(run))
    assert f"in use by another run (process {old.pid}" in refusal("train", corpus, out=run, resume=True)
    old.send_signal(signal.SIGSTOP)
    train(corpus, run, sweeps=sweeps_logged(run) + 50, resume=True, take_over=True)
    before = {path: path.read_bytes() for path in run.rglob("*") if path.is_file()}
    old.send_signal(signal.SIGCONT)
    assert old.wait(60) == 1
    assert {path: path.read_bytes() for path in run.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize("place", [0, 8, 19, 60, 9000, -1])
@pytest.mark.parametrize("truncates", [False, True])
def test_a_damaged_newest_checkpoint_is_skipped_by_name(corpus, stopped, unbroken, place, truncates):
    _, newest = checkpoints(stopped)
    data = bytearray(newest.read_bytes())
    data[place] ^= 0x40
    newest.write_bytes(newest.read_bytes()[:place] if truncates else data)
    said = adlda("train", corpus, out=stopped, sweeps=30, resume=True).stderr
    assert f"warning: {newest}" in said and "resuming after sweep 15" in said
    assert model_bytes(stopped) == unbroken


def test_a_damaged_checkpoint_is_replaced_at_its_own_sweep(corpus, stopped):
    before = model_bytes(stopped)
    checkpoints(stopped)[-1].write_bytes(b"ADLDAchk")
    assert model_bytes(train(corpus, stopped, resume=True)) == before


def test_with_no_intact_checkpoint_nothing_is_overwritten(corpus, stopped):
    before = model_bytes(stopped)
    for path in checkpoints(stopped):
        path.write_bytes(b"")
    assert "no intact checkpoint" in refusal("train", corpus, out=stopped, resume=True, topics=8, ranks=2)
    assert model_bytes(stopped) == before


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ({"topics": 9}, "--topics is 9 here and 8 there"),
        ({"alpha": 0.2}, "--alpha is 0.2 here and 0.1 there"),
        ({"beta": 0.2}, "--beta is 0.2 here and learned there"),
        ({"algorithm": "batch-vb"}, "--algorithm is batch-vb here and gibbs there"),
        ({"sweeps": 10}, "already done 20"),
        ({"weighting": "binary"}, "--weighting binary"),
    ],
)
def test_changed_options_are_refused_with_the_difference(corpus, stopped, flags, expected):
    assert expected in refusal("train", corpus, out=stopped, resume=True, ranks=2, **flags)
    assert sweeps_logged(stopped) == 20


def test_a_changed_corpus_is_refused_and_a_moved_one_is_not(corpus, stopped, unbroken, tmp_path):
    lines = corpus.read_text().splitlines()
    assert "documents is 1512 here and 1513 there" in refusal(
        "train", write(tmp_path / "a", lines[1:]), out=stopped, resume=True
    )
    assert "another order" in refusal("train", write(tmp_path / "b", lines[::-1]), out=stopped, resume=True)
    assert model_bytes(train(write(tmp_path / "c", lines), stopped, sweeps=30, resume=True)) == unbroken


def test_other_shards_go_on_from_the_same_assignments(corpus, stopped):
    before = model_bytes(stopped)
    (stopped / "model.adlda").unlink()
    assert model_bytes(train(corpus, stopped, resume=True, shards=7, ranks=2)) == before
    train(corpus, stopped, resume=True, shards=7, sweeps=21)
    assert metrics(stopped)[-1]["log_likelihood_per_token"] == pytest.approx(
        metrics(stopped)[-2]["log_likelihood_per_token"], abs=0.05
    )


@pytest.mark.skipif(os.geteuid() != 0, reason="mounting a small disk needs root")
@pytest.mark.parametrize("ranks", [1, 2])
def test_a_full_disk_gets_a_message_and_the_last_checkpoint_resumes(corpus, stopped, unbroken, tmp_path, ranks):
    disk = tmp_path / "disk"
    disk.mkdir()
    line = " ".join(command("train", corpus, out=disk / "run", sweeps=30, resume=True, ranks=ranks))
    script = f"""mount -t tmpfs -o size=2m none {disk}; cp -r {stopped} {disk}/run
        cat /dev/zero >{disk}/filler 2>/dev/null; truncate -s -16k {disk}/filler
        {line}; status=$?; cp -r {disk}/run {tmp_path}/rescued; exit $status"""
    assert "No space left on device" in execute(["unshare", "--mount", "sh", "-c", script], status=1).stderr
    assert model_bytes(tmp_path / "rescued") == model_bytes(stopped)
    assert model_bytes(train(corpus, tmp_path / "rescued", sweeps=30, resume=True)) == unbroken


@pytest.mark.parametrize(("ranks", "algorithm"), [(1, "gibbs"), (2, "gibbs"), (2, "mixture"), (2, "update")])
def test_a_run_that_stops_inside_its_start_goes_on_from_there(tmp_path, start, ranks, algorithm):
    posts, run = write(tmp_path / "a.plda", [f"a 6000 w{n} 6000" for n in range(400)]), tmp_path / "run"
    settings, earlier = SETTINGS | {"algorithm": algorithm, "sweeps": 2}, {}
    if algorithm == "update":
        earlier = {"from_": train(write(tmp_path / "old.plda", ["a 9 w1 9", "w2 9"]), tmp_path / "old", topics=8)}
        settings |= earlier | {"algorithm": "gibbs", "new_topics": 0}
    for _ in range(2):
        job = start("train", posts, out=run, ranks=ranks, resume=True, progress="lines", **settings)
        next(line for line in job.stderr if "training needs" in line)
        job.send_signal(signal.SIGUSR1)
        assert job.wait(60) == 75 and "before the first sweep" in job.stderr.read()
    assert "during initialization" in adlda("train", posts, out=run, resume=True, ranks=3 - ranks, **earlier).stderr
    assert sweeps_logged(run) == 2
    assert model_bytes(run) == model_bytes(train(posts, tmp_path / "unbroken", **settings))


@pytest.mark.memory
@pytest.mark.parametrize("error", [errno.ENOLCK, errno.ENOSYS])
def test_without_locks_a_live_owner_still_keeps_others_out(corpus, tmp_path, start, monkeypatch, error):
    preload(monkeypatch, FAULT_FLOCK_ERRNO=error)
    run = tmp_path / "run"
    old = start("train", corpus, out=run, sweeps=10**7, checkpoint_every=3, **SETTINGS)
    wait_until(lambda: checkpoints(run))
    assert "in use by another run" in refusal("train", corpus, out=run, resume=True)
    old.kill()
    old.wait()
    sweeps = sweeps_logged(run) + 5
    assert "cannot be locked" in adlda("train", corpus, out=run, resume=True, sweeps=sweeps).stderr

    (run / ".lock").write_text("process 1 on elsewhere")
    assert "on elsewhere" in refusal("train", corpus, out=run, resume=True)
    assert sweeps_logged(train(corpus, run, resume=True, take_over=True, sweeps=sweeps + 1)) == sweeps + 1


@pytest.mark.memory
def test_a_rank_that_fails_between_collectives_ends_the_job(tmp_path, monkeypatch):
    preload(monkeypatch, FAULT_STARVED_RANK=1)
    posts = write(tmp_path / "a.txt", [f"a w{n}" for n in range(2000)])
    said = adlda("train", posts, out=tmp_path / "run", topics=1000, algorithm="batch-vb", ranks=3, status=1).stderr
    assert "rank 1 on" in said and "out of memory" in said
    assert not (tmp_path / "run/model.adlda").exists()


@pytest.mark.parametrize("blocked", ["checkpoints", "checkpoints/sweep-0000000020.checkpoint"])
def test_a_checkpoint_that_cannot_be_opened_stops_the_run_and_stays(corpus, stopped, blocked):
    before = {path: path.read_bytes() for path in checkpoints(stopped)}
    mode = (stopped / blocked).stat().st_mode
    (stopped / blocked).chmod(0)
    as_anyone = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    said = execute([*as_anyone, *command("train", corpus, out=stopped, resume=True, sweeps=40)], status=2).stderr
    (stopped / blocked).chmod(mode)
    assert "Permission denied" in said and {path: path.read_bytes() for path in checkpoints(stopped)} == before


def test_resuming_keeps_the_edits_of_the_model(corpus, stopped, unbroken, run, tmp_path):
    def edit(model):
        adlda("edit", model, name="1=Football", merge="2,3", hide=4, out=tmp_path / "edited")
        return (tmp_path / "edited").read_bytes()

    edited = edit(stopped)
    (stopped / "model.adlda").write_bytes(edited)
    assert model_bytes(train(corpus, stopped, resume=True)) == edited
    (tmp_path / "unbroken").write_bytes(unbroken)
    assert model_bytes(train(corpus, stopped, resume=True, sweeps=30, ranks=2)) == edit(tmp_path / "unbroken")

    (stopped / "model.adlda").write_bytes(model_bytes(run))
    assert "not this run's model" in refusal("train", corpus, out=stopped, resume=True, sweeps=40)
    assert model_bytes(stopped) == model_bytes(run) and sweeps_logged(stopped) == 30


@pytest.mark.memory
def test_an_mpi_without_threads_gets_none(corpus, tmp_path, monkeypatch):
    preload(monkeypatch, FAULT_NO_THREADS=1)
    assert "without support for threads" in refusal("train", corpus, topics=2, threads=2, ranks=2, out=tmp_path)
    assert "2 ranks, 2 threads" in adlda("train", corpus, topics=2, sweeps=1, ranks=2, out=tmp_path).stderr


def test_resuming_keeps_a_hidden_category(tmp_path):
    rows = (f"{f'c{n % 3}' * (n < 60)},{planted.posts(1, [n % 3], seed=n)[0]}" for n in range(200))
    posts, flags = write(tmp_path / "posts.csv", ["tag,text", *rows]), {"topics": 3, "sweeps": 10, "resume": True}
    run = train(posts, tmp_path / "run", label_column="tag", **flags)
    adlda("edit", run, hide_category="c1", out=tmp_path / "edited")
    edited = (tmp_path / "edited").read_bytes()
    (run / "model.adlda").write_bytes(edited)
    assert model_bytes(train(posts, run, label_column="tag", **flags)) == edited


def test_an_update_that_adds_no_topic_resumes_to_the_same_bytes(run, tmp_path):
    day = write(tmp_path / "day.txt", planted.posts(300, seed=8))
    whole = train(day, tmp_path / "whole", from_=run, sweeps=10)
    parts = train(day, tmp_path / "parts", from_=run, sweeps=4)
    assert model_bytes(train(day, parts, from_=run, sweeps=10, resume=True)) == model_bytes(whole)
    assert len(as_json("topics", whole)) == 6
