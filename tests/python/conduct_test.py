"""Errors, warnings, progress, interrupts, threads, forks and pickles."""

import contextlib
import copy
import multiprocessing
import os
import pickle
import pty
import random
import signal
import subprocess
import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import chinese
import numpy as np
import pytest
from programs import DATA, execute, next_line
from sklearn.exceptions import NotFittedError

from adlda import LDA, load

WRONG = {
    "n_components": [0, 70_000, 2.5, "3"],
    "doc_topic_prior": [0, float("nan"), [0.1]],
    "max_iter": [-1, 10**30],
    "random_state": [-1, 2**64, "x"],
    "n_jobs": [0, 1.5, 10**9],
    "algorithm": ["em", 3],
    "learning_method": ["gibbs", []],
    "tokenizer": ["jieba", str.split],
    "stopwords": [3, [3], iter("ab")],
    "dictionary": [[1]],
    "seeds": [["a"], {}, {"a": []}, {1: ["a"]}],
    "max_share": [0, 5],
    "distinct": ["no"],
    "group_by": ["user", 3],
}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_parameter_is_named(name):
    for value in WRONG[name]:
        with pytest.raises((TypeError, ValueError), match=name) as raised:
            LDA(**{name: value}).fit(["a b"])
        assert "--" not in str(raised.value)


def test_wrong_arguments_of_methods_raise(model, tmp_path):
    for error, said, call in [
        (ValueError, "no topic 6", lambda: model.edit(hide=[6])),
        (TypeError, "hide", lambda: model.edit(hide=[-1])),
        (TypeError, "hide_category", lambda: model.edit(hide_category=["\ud800"])),
        (ValueError, "`resume`", lambda: load(tmp_path)),
        (TypeError, "merge", lambda: model.edit(merge=[1, 2])),
        (ValueError, "words", lambda: model.topics(words=0)),
        (TypeError, "newer", lambda: model.diff("run")),
        (ValueError, "time_column", lambda: model.trends(["a"], "date")),
        (ValueError, "exclude", lambda: model.recommend(["a"], ["a"], exclude=[(1, 2, 3)])),
        (FileNotFoundError, "absent", lambda: model.save(tmp_path / "absent/model")),
        (FileNotFoundError, "absent", lambda: load(tmp_path / "absent")),
        (OSError, "No space", lambda: model.save("/dev/full")),
        (ValueError, "not an adlda model", lambda: load(__file__)),
    ]:
        with pytest.raises(error, match=said):
            call()


def test_a_pickled_model_may_be_any_bytes_but_nothing_may_follow_it():
    model = LDA(2, max_iter=1).fit(["a b", "c d"])
    state = model.__getstate__()
    LDA().__setstate__(state | {"_model": bytearray(state["_model"])})
    with pytest.raises(ValueError, match="the pickle is damaged: bytes follow its end"):
        LDA().__setstate__(state | {"_model": state["_model"] + b"x"})


def test_an_unfitted_model_raises():
    texts = ["a b"]
    calls = {name: [texts] for name in ("transform", "tokenize", "evaluate", "typical", "update", "score")}
    calls |= {"topics": [], "report": [], "edit": [], "save": ["x"], "diff": [LDA()]}
    for name, arguments in (calls | {"trends": [texts, "date"], "recommend": [texts, texts]}).items():
        with pytest.raises(NotFittedError):
            getattr(LDA(), name)(*arguments)
    assert not hasattr(LDA(), "components_") and "LDA" in LDA()._repr_html_()


@pytest.mark.parametrize("after", [0, 5000])
@pytest.mark.parametrize("method", ["fit", "fit_transform", "transform", "update", "evaluate"])
def test_an_iterators_own_exception_comes_through_and_changes_nothing(method, after, model, saved):
    own = ValueError("--topics")

    def failing():
        yield from ["t0w0 t0w1"] * after
        raise own

    used = copy.deepcopy(model)
    with pytest.raises(ValueError) as raised:
        getattr(used, method)(failing())
    assert raised.value is own and saved(used) == saved(model)


def test_a_warning_points_at_the_callers_line_and_may_be_an_error(tmp_path):
    unused = tmp_path / "stop.txt"
    unused.write_text("unused")
    with pytest.warns(UserWarning, match="`stopwords`.*no effect") as caught:
        LDA(2, max_iter=1, stopwords=unused).fit_transform(chinese.posts(50))
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"), pytest.raises(UserWarning):
        LDA(2, max_iter=10**9, stopwords=unused).fit(chinese.posts(50))


def test_a_damaged_pickle_raises(model, saved, posts):
    whole, file = pickle.dumps(model), saved(model)
    assert np.array_equal(pickle.loads(whole).transform(posts), model.transform(posts))
    generator = random.Random(1)
    for _ in range(50):
        damaged = bytearray(whole)
        damaged[whole.index(file) + generator.randrange(len(file))] ^= 1 << generator.randrange(8)
        with pytest.raises(ValueError, match="the pickle is"):
            pickle.loads(damaged)
        with pytest.raises((pickle.UnpicklingError, EOFError)):
            pickle.loads(whole[: generator.randrange(len(whole))])


def test_a_stored_pickle_still_opens():
    model = pickle.loads((DATA / "format-2/estimator.pickle").read_bytes())
    assert model.vocabulary_ == ["c", "b", "a"] and model.get_params()["max_iter"] == 20
    assert model.transform([[9, 0, 0], [0, 0, 9]]).argmax(axis=1).tolist() in ([0, 1], [1, 0])


def test_threads_share_a_model_and_train_side_by_side(model, posts, saved):
    fresh, expected = copy.deepcopy(model), model.transform(posts)
    with ThreadPoolExecutor(6) as pool:
        fits = [pool.submit(LDA(6, max_iter=60, shards=2).fit, posts) for _ in range(2)]
        assert np.array_equal(np.vstack(list(pool.map(lambda post: fresh.transform([post]), posts))), expected)
        assert all(np.array_equal(rows, expected) for rows in pool.map(fresh.transform, [posts] * 6))
    assert [saved(fit.result()) for fit in fits] == [saved(model)] * 2


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_uses_the_model_and_trains(model, posts):
    expected = model.transform(posts)

    def child():
        assert np.array_equal(model.transform(posts), expected)
        assert np.array_equal(LDA(6, max_iter=60, shards=2).fit_transform(posts), expected)

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(60)
    assert process.exitcode == 0


def test_other_threads_run_while_it_trains_and_can_interrupt_it(posts):
    """The training never ends by itself, so this would hang if it held the GIL or missed the signal."""
    model = LDA(6, max_iter=10**9)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        model.fit(posts)
    assert not model.__sklearn_is_fitted__() and model.set_params(max_iter=2).fit(posts).n_iter_ == 2


def test_ctrl_c_does_not_wait_for_a_long_sweep_and_the_interpreter_ends_well():
    script = """
import numpy as np, adlda
model = adlda.LDA(2, max_iter=1).fit(["a b"])
model.set_params(n_components=2000, algorithm="batch-vb", doc_topic_prior=1, max_iter=10**9, verbose=1)
try:
    model.fit(np.random.default_rng(1).poisson(1, (2000, 500)))
except KeyboardInterrupt:
    print(model.transform(["a"]).shape, flush=True)
"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as job:
        try:
            assert job.stderr.read(5) == "\nfit:"
            time.sleep(1)
            job.send_signal(signal.SIGINT)
            assert next_line(job.stdout) == "(1, 2)\n" and job.wait(30) == 0
        finally:
            job.kill()


def test_a_terminal_gets_a_bar_and_a_log_none():
    script = "import adlda, time; adlda.LDA(2).fit(time.sleep(0.6) or post for post in ['a b', 'c d'])"
    line = [sys.executable, "-W", "ignore", "-c", script]
    assert execute(line).stderr == ""
    ours, theirs = pty.openpty()
    subprocess.run(line, stderr=theirs, check=True)
    os.close(theirs)
    shown = ""
    with contextlib.suppress(OSError):  # A terminal ends with an error.
        while True:
            shown += os.read(ours, 1 << 16).decode()
    os.close(ours)
    assert "\rfit: 100%|" in shown and shown.count("\n") == 1 and max(map(len, shown.split("\r"))) < 80
