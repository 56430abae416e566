"""The deep start, and the rule that ends a run whose sweeps were not given."""

import os
import signal
import time

import pytest
from planted import counted_posts, theme_of
from programs import (
    adlda,
    checkpoints,
    children,
    metrics,
    model_bytes,
    sweeps_logged,
    top_words,
    train,
    wait_until,
    write,
)

THEMES = 24
DEEP = {"topics": THEMES, "shards": 3, "threads": 1, "sweeps": 2}


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Enough tokens for a deep start to be stopped in. Some themes are twenty times as common as others."""
    return write(tmp_path_factory.mktemp("large") / "posts.plda", counted_posts(70_000, THEMES))


@pytest.fixture(scope="module")
def deep(large):
    return train(large, large.parent / "run", **DEEP | {"threads": 2})


def test_a_deep_start_finds_rare_themes_that_a_light_one_misses(large, deep, tmp_path):
    light = train(large, tmp_path / "light", alpha=0.1, **DEEP | {"threads": 2})
    found, without = (len({theme_of(words) for words in top_words(run)} - {None}) for run in (deep, light))
    assert found >= 0.7 * THEMES and found >= without + 4


def test_a_deep_start_gives_the_same_bytes_on_other_ranks_and_after_stops(large, deep, tmp_path, start):
    run, stops = tmp_path / "run", 0
    for ranks, seconds in [(2, 0.1), (1, 0.6), (3, 0.3)]:
        (run / "metrics.jsonl").unlink(missing_ok=True)
        job = start("train", large, out=run, resume=True, ranks=ranks, **DEEP)
        wait_until((run / "metrics.jsonl").exists)
        time.sleep(seconds)
        job.send_signal(signal.SIGUSR1)
        job.wait(120)
        if "before the first sweep" not in job.stderr.read():
            break
        stops += 1
    assert stops > 0
    assert model_bytes(train(large, run, resume=True, ranks=2, **DEEP)) == model_bytes(deep)


def test_a_rank_killed_inside_the_start_leaves_a_run_that_ends_with_the_same_bytes(large, deep, tmp_path, start):
    run = tmp_path / "run"
    for kills in (False, True):  # The stop leaves a checkpoint inside the start, which the kill must not spoil.
        (run / "metrics.jsonl").unlink(missing_ok=True)
        job = start("train", large, out=run, resume=True, ranks=2, **DEEP)
        wait_until((run / "metrics.jsonl").exists)
        time.sleep(0.1)
        os.kill(*((children(job.pid)[-1], signal.SIGKILL) if kills else (job.pid, signal.SIGUSR1)))
        assert job.wait(120) != 0 and sweeps_logged(run) == 0 and len(checkpoints(run)) == 1
    assert model_bytes(train(large, run, resume=True, **DEEP | {"threads": 2})) == model_bytes(deep)


def test_a_run_ends_when_it_has_converged_whatever_its_ranks_and_breaks(corpus, tmp_path):
    whole, broken, settings = tmp_path / "whole", tmp_path / "broken", {"topics": 6, "shards": 2, "threads": 1}
    said = adlda("train", corpus, out=whole, **settings).stderr.splitlines()
    sweeps = sweeps_logged(whole)
    assert said[-1] == f"training ended after {sweeps} sweeps: the likelihood had converged" and sweeps < 500
    assert all(len(line) <= 80 for line in said if "tokens/s" in line)
    assert "npmi" in metrics(whole)[-1]
    assert model_bytes(train(corpus, tmp_path / "given", sweeps=sweeps, **settings)) == model_bytes(whole)

    train(corpus, broken, ranks=2, checkpoint_every=sweeps - 15, eval_every=7, **settings)
    checkpoints(broken)[-1].unlink()
    for _ in range(2):  # The second time it has nothing left to do.
        assert model_bytes(train(corpus, broken, resume=True)) == model_bytes(whole)
        assert sweeps_logged(broken) == sweeps

    said = adlda("train", corpus, out=whole, resume=True, sweeps=sweeps + 35).stderr
    assert sweeps_logged(whole) == sweeps + 35
    assert said.splitlines()[-1] == f"training ended after {sweeps + 35} sweeps: all that were to be made"


def test_given_sweeps_are_made_in_full_even_if_a_resume_does_not_repeat_them(corpus, tmp_path):
    run = train(corpus, tmp_path / "run", topics=6, sweeps=520, checkpoint_every=300)
    checkpoints(run)[-1].unlink()
    assert sweeps_logged(train(corpus, run, resume=True)) == 520
